"""PDFs in millimetres, for the drilling template and the printouts."""

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4), "a3": (297.0, 420.0)}

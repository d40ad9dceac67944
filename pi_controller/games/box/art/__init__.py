"""Our own drawings, as plain SVG that both the pages and the printouts use."""

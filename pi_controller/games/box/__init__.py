"""The modes of the "Bang!" box, on the players' buttons."""

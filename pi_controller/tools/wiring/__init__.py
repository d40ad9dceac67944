"""What to buy and where each wire goes, worked out from the settings and the maze."""

# From the middle of one square to the next, in millimetres.
PITCHES = {"full": 26.0, "mini": 13.0}
LEAST_PITCH, MOST_PITCH = 8, 80

"""What to buy and where each wire goes, worked out from the settings and the maze."""

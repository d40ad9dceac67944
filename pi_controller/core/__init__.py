"""Who gets an input, and which game is on."""

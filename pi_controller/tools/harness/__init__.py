"""The machine with no game on it, and the builder who answers questions about it."""

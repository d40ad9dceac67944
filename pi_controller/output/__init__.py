"""Turns a view and the time into frames, text and tunes."""

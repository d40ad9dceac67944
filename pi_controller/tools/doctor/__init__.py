"""Checks the computer and each part, with nobody to ask, and gives the fix for each failure."""

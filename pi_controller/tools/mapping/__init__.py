"""Learns how a board was really wired."""

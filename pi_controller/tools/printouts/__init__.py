"""The paper games and the signs."""

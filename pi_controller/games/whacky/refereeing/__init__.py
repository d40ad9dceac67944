"""What `referee`, `solo` and `attract` share: a game in which the board knows every piece."""

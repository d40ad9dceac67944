"""Where the core meets the world: the running game, the fitted parts and systemd."""

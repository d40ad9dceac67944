"""Where the core meets the world: the real clock, the fitted parts and systemd."""

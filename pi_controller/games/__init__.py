"""What is played. Each mode is a pure state machine, as `api` describes."""

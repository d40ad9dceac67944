"""The modes: each is a pure state machine, as `base` describes."""

"""What the board shows while it is not ready for a game."""

from hal.ports import PLAYER_BUTTONS
from pi_controller.board.pellets import Pellets
from pi_controller.view import Light, Show, View, hint


def prompt(pellets: Pellets, lit: int, epoch: float) -> View:
    """`lit` are the new game's pellets, and `epoch` is when its clock read 0."""
    if pellets.reset:
        return View(
            hint("hands_off"), "HAND OFF", show=Show("warning", pellets.reset.began - epoch)
        )
    if pellets.waits_for == "handles":
        return View(hint("pull_handles"), "PULL", show=Show("handles", 0.0))
    lamps = tuple((button, Light("green", "pulse")) for button in PLAYER_BUTTONS)
    return View(hint("roll_to_reset"), "ROLL", lit & ~pellets.down, lamps=lamps)

"""Bunny Bunny Moose Moose on the player buttons: the "Bang!" box."""

from pi_controller.games.box.moose.play import accepts_roll, deadline, handle
from pi_controller.games.box.moose.showing import outcome, record, report, stage, view
from pi_controller.games.box.moose.state import State, begin

STATE = State
ON_BOARD = False

__all__ = [
    "ON_BOARD",
    "STATE",
    "accepts_roll",
    "begin",
    "deadline",
    "handle",
    "outcome",
    "record",
    "report",
    "stage",
    "view",
]

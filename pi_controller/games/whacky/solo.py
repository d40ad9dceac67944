"""`referee`, with the computer on one side."""

from engine.whacky.maze import Maze
from engine.whacky.turns import Side
from pi_controller.games.whacky import referee
from pi_controller.games.whacky.referee import (
    ON_BOARD,
    STATE,
    accepts_roll,
    deadline,
    handle,
    outcome,
    record,
    report,
    stage,
    view,
)
from pi_controller.games.whacky.refereeing import seat
from pi_controller.games.whacky.refereeing.match import Match
from pi_controller.settings import Settings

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


def begin(settings: Settings, maze: Maze) -> Match:
    side: Side = "monsters" if settings.solo.side == "wit" else "wit"
    return seat.seated(referee.begin(settings, maze), {side: settings.solo.level}, now=0.0)

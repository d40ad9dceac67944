"""An idle board shows itself off: the computer plays both sides, between light shows."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from engine.whacky.dice import Dice
from engine.whacky.game import Game
from engine.whacky.maze import Maze
from pi_controller.games.api import Event, Outcome, Request, Stage, Tick
from pi_controller.games.whacky import referee
from pi_controller.games.whacky.refereeing import seat
from pi_controller.games.whacky.refereeing.match import Match
from pi_controller.settings import Settings
from pi_controller.view import Show, View, hint

_SHOW_S = 6.0
_PLAY_S = 60.0
_ENDING_S = 4.0


class Attract(Struct, frozen=True):
    match: Match
    act: Literal["show", "play", "ending"] = "show"
    since: float = 0.0
    version: Literal[1] = 1


STATE = Attract
ON_BOARD = True


def begin(settings: Settings, maze: Maze) -> Attract:
    return Attract(referee.begin(settings, maze))


def handle(
    state: Attract, event: Event, now: float, dice: Dice
) -> tuple[Attract, Sequence[Request]]:
    """Only time moves it: a touch is the controller's, which ends this mode."""
    if not isinstance(event, Tick) or now < deadline(state):
        return state, ()
    if state.act == "show":
        return Attract(_resumed(state.match, now), "play", now), ()
    if state.act == "ending" or (now >= state.since + _PLAY_S and not state.match.tray.shown):
        return Attract(state.match, "show", now), ()
    match, requests = referee.handle(state.match, event, now, dice)
    if match.position.winner:
        return Attract(match, "ending", now), requests
    return replace(state, match=match), requests


def _resumed(match: Match, now: float) -> Match:
    if match.position.winner:
        match = Match(Game(match.game.setup), match.sensors)
    return seat.seated(match, {"wit": "normal", "monsters": "easy"}, now)


def deadline(state: Attract) -> float:
    if state.act == "play":
        return referee.deadline(state.match) or state.since
    return state.since + (_SHOW_S if state.act == "show" else _ENDING_S)


def view(state: Attract) -> View:
    invitation = hint("touch_to_play")
    if state.act == "show":
        return View(invitation, "PLAY", show=Show("attract", state.since))
    playing = referee.view(state.match)
    show = playing.show and replace(playing.show, since=state.since)
    return replace(playing, hint=invitation, show=show)


def stage(state: Attract) -> Stage:
    """Nobody's game is ever under way, so there is none to count or to resume."""
    return "fresh"


def outcome(state: Attract) -> Outcome:
    return Outcome((), 0)


def accepts_roll(state: Attract, now: float) -> bool:
    return False


def report(state: Attract) -> dict[str, Any]:
    return referee.report(state.match)


def record(state: Attract) -> str:
    return referee.record(state.match)

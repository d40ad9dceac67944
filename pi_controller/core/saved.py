"""What the controller keeps in the store, and what of it still holds after a boot."""

import logging
from typing import Literal

from msgspec import Struct
from msgspec.structs import asdict, replace

from engine.whacky.dice import Dice
from engine.whacky.maze import Maze
from pi_controller.board.pellets import Memory
from pi_controller.core.game import Game, Session, mode_named
from pi_controller.settings import Settings
from pi_controller.status import Preferences
from pi_controller.store import Result, Store

_log = logging.getLogger(__name__)


class _Choices(Struct, frozen=True):
    chosen: Preferences
    in_settings: Preferences
    """What the settings said then. Whatever has been edited there since wins."""
    version: Literal[1] = 1


def _from_settings(settings: Settings) -> Preferences:
    solo = settings.solo
    levels = settings.lights.brightness, settings.console.volume
    return Preferences(*levels, settings.has_coil, solo.level, solo.side)


def load_preferences(store: Store, settings: Settings) -> Preferences:
    current, saved = _from_settings(settings), store.load("preferences", _Choices)
    if saved is None:
        return current
    edited = {
        name: value
        for name, value in asdict(current).items()
        if value != getattr(saved.in_settings, name)
    }
    return replace(saved.chosen, **edited)


def save_preferences(store: Store, settings: Settings, preferences: Preferences) -> None:
    store.save({"preferences": _Choices(preferences, _from_settings(settings))})


def load_board(store: Store, maze: Maze) -> Memory:
    saved = store.load("board", Memory)
    return saved if saved and saved.rows == maze.rows else Memory(maze.rows)


def load_game(store: Store, maze: Maze, dice: Dice, now: float) -> Game | None:
    """The last game, unless it was on another maze than the one that is now on the board."""
    game = _playable_game(store, dice, now)
    if game and (not game.mode.ON_BOARD or game.session.maze.rows == maze.rows):
        return game
    if game and game.stage == "playing":
        store.save({}, game.result(now))
    store.set_aside("state")
    return None


def _playable_game(store: Store, dice: Dice, now: float) -> Game | None:
    session = store.load("session", Session)
    state = session and store.load("state", mode_named(session.mode).STATE)
    if session is None or state is None:
        return None
    # SQLite has no checksums, and a state that decodes but cannot be shown would end every boot.
    try:
        game = Game(session, state, dice, now)
        game.view(), game.deadline(), game.result(now), game.mode.report(state)
    except Exception as error:
        _log.warning("The saved game cannot be played, and is set aside: %r", error)
        return None
    return game


def save_game(store: Store, game: Game, board: Memory, result: Result | None, now: float) -> None:
    session = replace(game.session, seconds=game.time(now))
    store.save({"session": session, "state": game.state, "board": board}, result)

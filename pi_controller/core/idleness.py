"""What a board that nobody touches does next, and when."""

import math
from typing import Literal

from pi_controller.core.game import Game
from pi_controller.settings import Settings

_OFFER_S = 45.0
_ATTRACT_BETWEEN_GAMES_S = 120.0
_ATTRACT_WITHIN_A_GAME_S = 600.0
_NEXT_GAME_WITH_NO_CONSOLE_S = 5.0

Move = Literal["attract", "offer", "restart"]


def next_move(
    settings: Settings, game: Game, touched_at: float, offered: bool
) -> tuple[float, Move]:
    """The time is infinity if it will do nothing. An `offer` is of a new game."""
    console, playing = settings.console.fitted, game.stage == "playing"
    moves: list[tuple[float, Move]] = [(math.inf if console else _restart_at(game), "restart")]
    if game.takes_pellets and console and playing and not offered:
        moves.append((touched_at + _OFFER_S, "offer"))
    if game.takes_pellets and settings.game.attract and settings.board.fitted:
        idle_s = _ATTRACT_WITHIN_A_GAME_S if playing else _ATTRACT_BETWEEN_GAMES_S
        # A game can end untouched, by its time limit or the computer's move.
        since = max(touched_at, game.over_since()) if game.stage == "over" else touched_at
        moves.append((since + idle_s, "attract"))
    return min(moves)


def _restart_at(game: Game) -> float:
    return game.over_since() + _NEXT_GAME_WITH_NO_CONSOLE_S

"""Where a game on the box stands."""

import logging
from typing import Literal

from msgspec import Struct

from engine.moose.cards import Card
from engine.moose.deck import Stock, load_deck
from engine.moose.game import Game
from engine.moose.scoring import Move
from engine.text import InputError
from engine.whacky.maze import Maze
from pi_controller.games.box.buzzer import Race
from pi_controller.settings import Settings

LINE_MS = range(1000, 10001)
NO_POINTS = Move("bunny", 0)

Phase = Literal["joining", "bet", "deal", "bang", "entry", "over"]


class Moose(Struct, frozen=True):
    """The rules' game, the choices that it is played with, and the round in hand."""

    game: Game
    scoring: Literal["printed", "off", "deck"]
    anyone_calls: bool
    line_ms: int
    stock: Stock
    """The whole deck until the game starts, since a page can still change the variant."""
    version: Literal[1] = 1
    phase: Phase = "joining"
    since: float = 0.0
    """When the phase began."""
    until: float | None = None
    """The end of the lock after a Bang!, or of this half of a line. A paused deal has none."""
    race: Race = Race()
    halves: int = 0
    """How many half lines the electronic deck has finished. Each second half lays a card."""
    draft: Move = NO_POINTS
    """What the joystick has set for the player who is lit."""

    @property
    def cards_laid(self) -> int:
        return (self.halves + 1) // 2


def begin(settings: Settings, maze: Maze) -> Moose:
    chosen = settings.moose
    game = Game(variant=chosen.variant, path=chosen.path, hunter=chosen.hunter)
    stock = Stock(discards=_deck(chosen.deck))
    return Moose(game, chosen.scoring, chosen.anyone_calls, chosen.line_ms, stock)


def _deck(path: str) -> tuple[Card, ...]:
    try:
        return load_deck(path)
    except InputError as error:
        # The file was checked at the start, so it has changed since. That must not stop play.
        logging.getLogger(__name__).warning("%s. Playing with the built-in deck.", error)
        return load_deck()

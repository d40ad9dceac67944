"""A game is its set-up and a list of facts. Undo removes facts, and the position follows."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any, Literal, NamedTuple, Self

from engine.whacky.dice import Monster, Piece, Throw
from engine.whacky.maze import Square
from engine.whacky.position import Position
from engine.whacky.routes import walk


class Fact(NamedTuple):
    """One line of a record. The last move of a game may be only partly walked."""

    kind: Literal["move", "slip", "power", "credit"]
    piece: Piece = "wit"
    number: int = 0
    """A move's throw, or the square of a slip or a credit."""
    route: str = ""


def apply(position: Position, fact: Fact) -> Position:
    """The position after the fact. Raises `IllegalPlayError` if the rules forbid it."""
    if fact.kind == "move":
        return walk(position.throw(Throw(fact.piece, fact.number)), fact.route)
    if fact.kind == "power":
        return position.spend_power()
    if fact.kind == "slip" and fact.piece != "wit":
        return position.slip(fact.piece, fact.number)
    return position.credit(fact.number)


@dataclass(frozen=True)
class Game:
    """A position, and the facts that led to it.

    Each action returns the next game, or raises `IllegalPlayError`.
    """

    setup: Position
    facts: tuple[Fact, ...] = ()

    @cached_property
    def position(self) -> Position:
        return self._positions[-1]

    @cached_property
    def _positions(self) -> tuple[Position, ...]:
        """The set-up, and the position after each fact. With them Undo need replay nothing."""
        return tuple(accumulate(self.facts, apply, initial=self.setup))

    def until(self, count: int) -> Self:
        """The game as it was after its first `count` facts."""
        facts = self.facts[:count]
        return self._known(facts, self._positions[: len(facts) + 1])

    def summary(self) -> dict[str, Any]:
        """The keys of `whacky replay --json`."""
        return self.position.summary()

    def throw(self, throw: Throw) -> Self:
        return self._add(Fact("move", *throw))

    def walk(self, route: str) -> Self:
        """One step or more of the move that is under way."""
        if not route:
            return self
        position = walk(self.position, route)
        kind, piece, number, walked = self.facts[-1]
        move = Fact(kind, piece, number, walked + route)
        return self._known((*self.facts[:-1], move), (*self._positions[:-1], position))

    def slip(self, monster: Monster, square: Square) -> Self:
        return self._add(Fact("slip", monster, square))

    def spend_power(self) -> Self:
        return self._add(Fact("power"))

    def credit(self, square: Square) -> Self:
        """In mid-move the credit is put before the move, since a record has no place inside one."""
        if self.position.move is None:
            return self._add(Fact("credit", number=square))
        self.position.credit(square)  # It refuses a pellet that this very move has eaten.
        game, move = self.until(-1).credit(square), self.facts[-1]
        if not game.position.winner:
            game = game.throw(Throw(move.piece, move.number))
        for direction in move.route:
            game = game if game.position.winner else game.walk(direction)
        return game

    def _add(self, fact: Fact) -> Self:
        return self._known((*self.facts, fact), (*self._positions, apply(self.position, fact)))

    def _known(self, facts: tuple[Fact, ...], positions: tuple[Position, ...]) -> Self:
        game = type(self)(self.setup, facts)
        # This is where `cached_property` looks first.
        vars(game).update(_positions=positions, position=positions[-1])
        return game

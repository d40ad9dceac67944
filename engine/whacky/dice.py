"""Wit's yellow die, and the monsters' colour die and number die."""

from collections.abc import Sequence
from random import Random, SystemRandom
from typing import Literal, NamedTuple

Monster = Literal["blue", "red", "pink", "orange"]
Piece = Literal["wit", "blue", "red", "pink", "orange"]

MONSTERS: tuple[Monster, ...] = ("blue", "red", "pink", "orange")
PIECES: tuple[Piece, ...] = ("wit", *MONSTERS)

WIT_FACES = tuple(range(1, 13))
NUMBER_FACES = (1, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 8)
COLOUR_FACES = MONSTERS * 3


class Throw(NamedTuple):
    """Who moves, and how many steps."""

    piece: Piece
    number: int


class Dice:
    """Throws from the system's randomness, or the same throws every time from a `seed`."""

    def __init__(
        self,
        wit: Sequence[int] = WIT_FACES,
        number: Sequence[int] = NUMBER_FACES,
        colour: Sequence[Monster] = COLOUR_FACES,
        seed: int | None = None,
    ) -> None:
        self.wit, self.number, self.colour = tuple(wit), tuple(number), tuple(colour)
        self.random: Random = SystemRandom() if seed is None else Random(seed)
        self.loaded: Throw | None = None

    def throw_wit(self) -> Throw:
        if self.loaded and self.loaded.piece == "wit":
            return self._take(self.loaded)
        return Throw("wit", self.random.choice(self.wit))

    def throw_monsters(self) -> Throw:
        if self.loaded and self.loaded.piece != "wit":
            return self._take(self.loaded)
        return Throw(self.random.choice(self.colour), self.random.choice(self.number))

    def load(self, throw: Throw) -> None:
        """Makes `throw` the next throw of its own side, for a simulation."""
        self.loaded = throw

    def unload(self) -> Throw | None:
        """Makes the dice fair again. Returns the loaded throw if it never came up."""
        return self.loaded and self._take(self.loaded)

    def _take(self, loaded: Throw) -> Throw:
        self.loaded = None
        return loaded

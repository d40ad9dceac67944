"""Finds the sensors that cannot be trusted, and notices when they can be again."""

import math
from collections import deque
from collections.abc import Mapping
from typing import Literal

from engine.whacky.maze import Square, SquareSet, mask_of, squares_in
from pi_controller.board.blips import BLIP_MEMORY_S

SensorFault = Literal["stuck", "chatter", "dead", "masked"]
"""`masked` is the operator's doing, and only the operator ends it."""

_CHATTER_EDGES = 10
_CHATTER_S = 2.0
_CREDITS_WHEN_DEAD = 3
_LINGER_S = 1.2


def _long_ago() -> deque[float]:
    return deque([-math.inf] * _CHATTER_EDGES, _CHATTER_EDGES)


class Health:
    """Which sensors cannot be trusted, and why."""

    def __init__(
        self, sensor_faults: Mapping[int, SensorFault], credits: Mapping[int, int], now: float
    ):
        self.sensor_faults = dict(sensor_faults)
        self.credits = dict(credits)
        """How often each pellet has been credited since its sensor last gave a signal."""
        self.masked = mask_of(sensor_faults)
        self._lingering, self._stuck_at = 0, math.inf
        self._edges: dict[Square, deque[float]] = {}
        self._blipping = 0
        self._quiet_at = {
            square: now + _CHATTER_S for square, kind in sensor_faults.items() if kind == "chatter"
        }

    def saw_edge(self, square: Square, at: float) -> None:
        edges = self._edges.get(square) or self._edges.setdefault(square, _long_ago())
        edges.append(at)
        if self._lingering:
            self._lingering &= ~(1 << square)
        chatters = at - edges[0] <= _CHATTER_S
        if not (chatters or self.masked or self.credits):
            return
        kind = self.sensor_faults.get(square)
        if kind == "chatter" or (chatters and kind != "masked"):
            self.mask(square, "chatter")
            blips = self._blipping >> square & 1
            self._quiet_at[square] = at + (BLIP_MEMORY_S if blips else _CHATTER_S)
        else:
            self.saw_change(square)

    def saw_blips(self, square: Square, at: float) -> None:
        """It flickers slowly, so it must be quiet for much longer before it is trusted again."""
        self.mask(square, "chatter")
        self._blipping |= 1 << square
        self._quiet_at[square] = at + BLIP_MEMORY_S

    def ignores(self, square: Square) -> bool:
        """Whether a change of this sensor leaves it masked."""
        return self.sensor_faults.get(square) in ("chatter", "masked")

    def take_back(self, faults: Mapping[int, SensorFault], credits: Mapping[int, int]) -> None:
        """Goes back to the stuck and dead sensors of before some changes that were false."""
        for square in [each for each in self.sensor_faults if not self.ignores(each)]:
            self.unmask(square)
        for square, kind in faults.items():
            if kind in ("stuck", "dead"):
                self.mask(square, kind)
        self.credits = dict(credits)
        self._lingering, self._stuck_at = 0, math.inf

    def saw_change(self, square: Square) -> None:
        """A sensor that changes is neither stuck nor dead."""
        self.credits.pop(square, None)
        if self.sensor_faults.get(square) in ("stuck", "dead"):
            self.unmask(square)

    def saw_credit(self, square: Square) -> None:
        self.credits[square] = self.credits.get(square, 0) + 1
        if self.credits[square] >= _CREDITS_WHEN_DEAD and square not in self.sensor_faults:
            self.mask(square, "dead")

    def expect_to_rise(self, pellets: SquareSet, now: float) -> None:
        """On a momentary board, where Wit's one magnet is elsewhere."""
        if pellets and self._stuck_at == math.inf:
            self._lingering, self._stuck_at = pellets, now + _LINGER_S

    def saw_stuck(self, pellets: SquareSet) -> None:
        for square in squares_in(pellets & ~self.masked):
            self.mask(square, "stuck")

    def mask(self, square: Square, kind: SensorFault) -> None:
        self._quiet_at.pop(square, None)
        self.sensor_faults[square] = kind
        self.masked |= 1 << square

    def unmask(self, square: Square) -> None:
        for table in (self.sensor_faults, self.credits, self._quiet_at):
            table.pop(square, None)
        self.masked &= ~(1 << square)
        self._blipping &= ~(1 << square)

    def deadline(self) -> float:
        return min(self._stuck_at, *self._quiet_at.values()) if self._quiet_at else self._stuck_at

    def tick(self, now: float, down: SquareSet) -> list[Square]:
        """Returns the chattering sensors that have gone quiet."""
        if now >= self._stuck_at:
            self.saw_stuck(self._lingering & down)
            self._lingering, self._stuck_at = 0, math.inf
        return [square for square, at in self._quiet_at.items() if now >= at]

"""Tells a pull on the handles from a pellet that pops up by itself."""

import math
from bisect import bisect

from engine.whacky.maze import Square, SquareSet, mask_of

_FEWEST = 3
_TOGETHER_S = 0.3
_STAY_UP_S = 0.15


class PullDetector:
    """Tells a pull of the handles from a pellet that rose by itself."""

    def __init__(self) -> None:
        self._risen: dict[Square, float] = {}
        self.deadline = math.inf
        self.pressed_since = 0
        """The pellets pressed while a pull was being judged. They belong to the next game."""

    @property
    def unjudged(self) -> SquareSet:
        return mask_of(self._risen) if self._risen else 0

    def saw_edge(self, square: Square, down: bool, at: float, now: float) -> None:
        """Rises are grouped by their stamps, but a slow line can bring them much later."""
        if not down:
            if not self._risen:
                self.pressed_since = 0
            self._risen[square] = at
            self.deadline = now + _STAY_UP_S
        elif self._risen:
            self._risen.pop(square, None)
            self.pressed_since |= 1 << square

    def judge(self, down: SquareSet, one_is_enough: bool, now: float) -> bool:
        """Says, at the deadline, whether the handles were pulled. `down` is as it is now."""
        stamps = sorted(self._risen.values())
        spans = (bisect(stamps, first + _TOGETHER_S) - n for n, first in enumerate(stamps))
        together = max(spans, default=0)
        were_down = len(stamps) + (down & ~self.pressed_since).bit_count()
        pulled = together >= (1 if one_is_enough else max(_FEWEST, were_down // 2 + 1))
        if pulled or now >= max(stamps, default=-math.inf) + _TOGETHER_S:
            self.forget()
        else:
            self.deadline = now + _STAY_UP_S
        return pulled

    def forget(self) -> None:
        self._risen.clear()
        self.deadline = math.inf

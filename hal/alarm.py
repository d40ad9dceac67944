"""One timer for a deadline that keeps moving."""

import math
from collections.abc import Callable

from hal.ports import Clock, Timer


class Alarm:
    """It may ring early, since a deadline that moves later is left alone: that is far cheaper."""

    def __init__(self, clock: Clock, ring: Callable[[float], None]) -> None:
        self._clock, self._ring = clock, ring
        self._due = math.inf
        self._timer: Timer | None = None

    def no_later_than(self, when: float) -> None:
        if when < self._due:
            self.cancel()
            self._due, self._timer = when, self._clock.call_at(when, self._fire)

    def cancel(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._due, self._timer = math.inf, None

    def _fire(self) -> None:
        # A real clock can call a hair before its time.
        now = max(self._clock.now(), self._due)
        self._due, self._timer = math.inf, None
        self._ring(now)

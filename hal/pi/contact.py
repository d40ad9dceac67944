"""One switch on one pin: its raw edges, checked against the pin's own level."""

import math
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from hal.debounce import Debouncer
from hal.ports import ButtonEdge

_LOOK_SECONDS = 0.001
_LOOKS = 4
_LOOKS_AFTER_A_DOUBT = 20
_LOST_SECONDS = 0.5


class Contact:
    """Takes raw edges on any thread, and gives clean ones on the loop's.

    No news is no proof that a level has lasted, since the end of a spike may still be on its way
    from the library's thread. So the pin is looked at several times, with the loop let go in
    between, and a level counts only if every look agrees with the last edge and no other comes.
    Call `advance` after `wake`, and at `next_look` whenever there is one.
    """

    def __init__(
        self, name: str, pin: Any, active_low: bool, has_edges: bool, wake: Callable[[], None]
    ) -> None:
        self.next_look: float | None = None
        self._pin = pin
        self._active_low = active_low
        self._wake = wake
        self._raw: deque[tuple[bool, float]] = deque()
        self._heard_at = 0.0
        self._looks_left = 0
        self._over_by = math.inf
        """When a look first found that the last edge's level had ended."""
        # After a claim that failed half way, gpiozero believes that edges are already asked for.
        pin.when_changed = None
        pin.function = "input"
        pin.pull = "up" if active_low else "down"
        if has_edges:
            pin.when_changed = self._changed
        self.debouncer = Debouncer(name, bool(pin.state) != active_low)

    def close(self) -> None:
        with suppress(Exception):
            # Closing a pin on lgpio leaves its callback in place.
            self._pin.when_changed = None
            self._pin.close()

    def look(self) -> bool:
        """Whether the switch is down at this instant. A pin that cannot be read has no news."""
        try:
            return bool(self._pin.state) != self._active_low
        except Exception:
            return self.debouncer.down

    def hear(self, down: bool, at: float) -> None:
        """It must never raise: that would end lgpio's only callback thread, and every button."""
        self._raw.append((down, at))
        self._wake()

    def advance(self, now: float) -> list[ButtonEdge]:
        edges = []
        while self._raw:
            edges += self._take(*self._raw.popleft(), now)
        if self.next_look is not None and now >= self.next_look:
            edges += self._check(now)
        return edges

    def _changed(self, ticks: float, level: int) -> None:
        self.hear(bool(level) != self._active_low, ticks)

    def _take(self, down: bool, at: float, now: float) -> list[ButtonEdge]:
        self._heard_at, self._looks_left, self.next_look = now, _LOOKS, now + _LOOK_SECONDS
        if at > self._over_by:
            # An edge was dropped, so the time between these two is no proof of a steady level.
            self.debouncer.change(self.debouncer.contact.down, at)
        self._over_by = math.inf
        return self.debouncer.change(down, at)

    def _check(self, now: float) -> list[ButtonEdge]:
        down, last = self.look(), self.debouncer.contact
        self.next_look = now + _LOOK_SECONDS
        if down != last.down:
            self._over_by = min(self._over_by, now)
        if down != last.down and now - self._heard_at > _LOST_SECONDS and not self._raw:
            # The edge that undid the last one was dropped, by a full queue or a busy interrupt.
            return self._take(down, last.at, now)
        self._looks_left = self._looks_left - 1 if down == last.down else _LOOKS_AFTER_A_DOUBT
        if self._looks_left > 0 or self._raw:
            return []
        edges = self.debouncer.settle(now)
        self.next_look = self.debouncer.deadline
        return edges

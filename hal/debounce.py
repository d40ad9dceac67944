"""Turns a bouncing contact on a noisy lead into clean edges, stamped with their first contact."""

import math
from collections.abc import Iterable

from hal.ports import ButtonEdge

STEADY = 0.004
"""How long a level must last to count. Spikes, and the gaps in a bounce, are shorter."""
_LONGEST_BOUNCE = 0.02
_GLANCE = 0.001


class Debouncer:
    """Passes a new level once it has been steady, with the stamp of the edge that left the old one.

    Call `change` for every raw edge, and `settle` at `deadline` whenever there is one.
    `down` is the level last passed, and `contact` the last raw edge.
    """

    def __init__(self, button: str, down: bool = False) -> None:
        self.down = down
        self.contact = ButtonEdge(button, down, -math.inf)
        self._first_contact = -math.inf

    @property
    def deadline(self) -> float | None:
        """When a new level will have been steady, if no edge comes first."""
        return None if self.contact.down == self.down else self.contact.at + STEADY

    def bouncing_since(self, now: float) -> float:
        """The stamp of an edge that may be about to pass, or infinity."""
        unsettled = self.contact.down != self.down or now < self.contact.at + STEADY
        recent = now <= self._first_contact + _LONGEST_BOUNCE + STEADY
        return self._first_contact if unsettled and recent else math.inf

    def change(self, down: bool, at: float) -> list[ButtonEdge]:
        """An edge that repeats the level means that one was missed, so the wait starts again."""
        edges = self.settle(at) if down != self.contact.down else []
        if self.contact.down == self.down and at >= self.contact.at + STEADY:
            self._first_contact = at
        self.contact = ButtonEdge(self.contact.button, down, at)
        return edges

    def settle(self, now: float) -> list[ButtonEdge]:
        """The caller vouches that every edge up to `now` has been given to `change`."""
        deadline = self.deadline
        if deadline is None or now < deadline:
            return []
        button, self.down, at = self.contact
        first, self._first_contact = self._first_contact, -math.inf
        # What went on for longer than a bounce was noise, and must not lend its stamp.
        return [ButtonEdge(button, self.down, first if at - first <= _LONGEST_BOUNCE else at)]


class StampOrder:
    """Holds a clean edge back while a switch that was touched no later is still bouncing.

    Otherwise the better contact would be heard first, and seem for a moment to have won a race.
    Call `pass_on` with each clean edge, and at `deadline` whenever there is one.
    """

    def __init__(self) -> None:
        self.deadline: float | None = None
        self._held: list[ButtonEdge] = []

    def pass_on(
        self, edges: list[ButtonEdge], debouncers: Iterable[Debouncer], now: float
    ) -> list[ButtonEdge]:
        if not (edges := sorted(self._held + edges, key=lambda edge: edge.at)):
            return []
        earliest = min((each.bouncing_since(now) for each in debouncers), default=math.inf)
        self._held = [edge for edge in edges if edge.at >= earliest]
        self.deadline = now + _GLANCE if self._held else None
        return [edge for edge in edges if edge.at < earliest]

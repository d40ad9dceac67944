"""Keeps the board from flashing when buttons are mashed between one whole scene and another."""

import math
from collections import deque

from msgspec.structs import replace

from pi_controller.view import View

_CHANGES = 2
_WITHIN_S = 1.5


class FlashLimiter:
    """Lets the whole board change twice in 1.5 s at most."""

    def __init__(self) -> None:
        self._shown: View | None = None
        self._scene: str | bool = False
        self._changed_at = deque([-math.inf] * _CHANGES, maxlen=_CHANGES)

    def steadied(self, view: View, now: float) -> View:
        """`view`, or after too many changes its console with the board as it was."""
        # The show that covers the board, or else whether any pellet is lit.
        scene = view.show.name if view.show and view.show.name != "bang" else view.pellets > 0
        if (shown := self._shown) and scene != self._scene:
            # The solenoid's warning never waits.
            if now < self._changed_at[0] + _WITHIN_S and scene != "warning":
                return replace(view, pellets=shown.pellets, marks=shown.marks, show=shown.show)
            self._changed_at.append(now)
        self._shown, self._scene = view, scene
        return view

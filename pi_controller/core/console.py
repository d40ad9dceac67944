"""Turns the buttons' edges into pushes, holds and releases, and plays around a stuck one."""

import math

from hal.ports import BUTTONS, PANEL_BUTTONS, ButtonEdge
from pi_controller.games.api import HOLD_S, Hold, Push, Release

_MENU_HOLD_S = 3.0
_STUCK_S = 10.0


class Console:
    """The buttons as a game meets them. Each method returns the events that it has found."""

    def __init__(self) -> None:
        self.stuck: set[str] = set()
        self._acts_as: dict[str, str] = {}
        """Each button whose push is in progress, and the button that it counts as."""
        self._hold_at: dict[str, float] = {}
        self._stuck_at: dict[str, float] = {}

    def found_held(self, buttons: frozenset[str], now: float) -> list[Release]:
        self.stuck &= buttons
        self._stuck_at = dict.fromkeys(buttons - self.stuck, now + _STUCK_S)
        return self._give_up([*self._acts_as], now)

    def edge(self, edge: ButtonEdge, on_board: bool) -> list[Push | Release]:
        button, down, at = edge
        if down:
            name = self._acts_as[button] = self._standing_in(button, on_board)
            self._hold_at[button] = at + (_MENU_HOLD_S if name == "undo" else HOLD_S)
            self._stuck_at[button] = at + _STUCK_S
            return [] if name == "undo" else [Push(name, at)]
        self.stuck.discard(button)
        self._stuck_at.pop(button, None)
        tapped_undo = self._acts_as.get(button) == "undo" and button in self._hold_at
        return [*[Push("undo", at)] * tapped_undo, *self._give_up([button], at)]

    def deadline(self) -> float:
        if not self._stuck_at:
            return math.inf
        return min([*self._hold_at.values(), *self._stuck_at.values()])

    def tick(self, now: float) -> list[Hold | Release]:
        holds = [Hold(self._acts_as[button]) for button in _take_due(self._hold_at, now)]
        self.stuck.update(stuck := _take_due(self._stuck_at, now))
        return [*holds, *self._give_up(stuck, now)]

    def _give_up(self, buttons: list[str], at: float) -> list[Release]:
        for button in buttons:
            self._hold_at.pop(button, None)
        return [Release(self._acts_as.pop(each), at) for each in buttons if each in self._acts_as]

    def _standing_in(self, button: str, on_board: bool) -> str:
        """Each game has a button that it does not use, which takes over from a stuck one."""
        spare, needed = ("green", PANEL_BUTTONS) if on_board else ("caught", BUTTONS)
        if button != spare:
            return button
        return next((name for name in ("roll", *needed) if name in self.stuck), button)


def _take_due(times: dict[str, float], now: float) -> list[str]:
    due = [button for button, at in times.items() if now >= at]
    for button in due:
        del times[button]
    return due

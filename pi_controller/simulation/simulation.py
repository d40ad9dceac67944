"""A person at the machine: presses, taps, waits, and looks at what happens."""

import math
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self, get_args

from engine.text import suggest
from engine.whacky.dice import PIECES, Piece, Throw
from hal.sim import VirtualClock
from pi_controller.board.layout import load_layout
from pi_controller.commands import Start
from pi_controller.core.controller import Controller
from pi_controller.core.game import dice_for
from pi_controller.core.preflight import check_settings
from pi_controller.games.whacky.throwing import side_of
from pi_controller.settings import Settings, with_setting
from pi_controller.settings.schema import ModeName
from pi_controller.simulation.machine import machine_for
from pi_controller.simulation.readings import CONTROLLER_KEYS, Devices, read_controller
from pi_controller.store import open_store
from pi_controller.words import say

Square = str | tuple[int, int]
"""`"8,15"` or `(8, 15)`."""

SENSOR_FAULTS = ("dead", "stuck", "chatter", "jam")

_HALF_A_TAP_S = 0.075
_LONGEST_WAIT_S = 600.0
_GLANCE_S = 0.01
_BUTTON_COUNTS_S = 0.01
_EDGES_ARRIVE_S = 0.03


class SimulationError(AssertionError):
    """The machine did not do what a step waited for."""


class Simulation:
    """The machine, booted and ready. `changes` are settings by dotted key, on top of `settings`.

    A step that makes no sense, such as a press on a wall, raises `ValueError`.
    """

    def __init__(
        self,
        changes: Mapping[str, object] | None = None,
        *,
        settings: Settings | None = None,
        seed: int = 0,
    ) -> None:
        self.settings = settings or Settings()
        for key, value in (changes or {}).items():
            self.settings = with_setting(self.settings, key, value)
        check_settings(self.settings)
        self.layout = load_layout(self.settings)
        self.clock = VirtualClock()
        self.machine = machine_for(self.settings, self.layout, self.clock, seed)
        self._devices = Devices(self.machine, self.layout)
        self._dice = dice_for(self.settings, seed)
        self._folder = tempfile.TemporaryDirectory(prefix="whacky-")
        self._disk_fails, self._button_counts_at = False, 0.0
        self._boot()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.controller.close()
        self._folder.cleanup()

    def __getitem__(self, key: str) -> Any:
        """One of a scenario's keys, such as `game.lives` or `light.8,15`."""
        # A button takes a few milliseconds to count, so a look just after one waits for it.
        if (early := self._button_counts_at - self.clock.now()) > 0:
            self._button_counts_at = 0.0
            self.wait(early)
        if key in self._devices.keys:
            return self._devices.read(key)
        if key in self._told():
            return self._told()[key]
        if key in CONTROLLER_KEYS:
            raise KeyError(f"there is no {key} in this {self['mode']} game")
        raise KeyError(f'unknown key "{key}": {suggest(key, self.keys())}')

    def keys(self) -> list[str]:
        """Those that can be read now, so that `dict(simulation)` holds everything."""
        return [*self._told(), *self._devices.keys]

    def start(self, mode: ModeName) -> None:
        """Starts a new game, as the operator would, and waits until the reset is over."""
        if mode not in get_args(ModeName):
            raise ValueError(f'unknown mode "{mode}": {suggest(mode, get_args(ModeName))}')
        if ("freeze", None) in self.machine.faults:
            raise SimulationError('the Pi is frozen and cannot start a game: "mend freeze" first')
        self._let_the_link_settle()
        self.wait(_EDGES_ARRIVE_S)
        self.controller.command(Start(mode))
        self._wait_for(lambda: not self._is_warning(), "the reset to end")

    def press(self, *squares: Square) -> None:
        """Presses each pellet in turn, 150 ms each."""
        for channel in [self._channel(square) for square in squares]:
            self.machine.press(channel)
            self.wait(_HALF_A_TAP_S)
            self.machine.release(channel)
            self.wait(_HALF_A_TAP_S)

    def tap(self, *buttons: str) -> None:
        for button in buttons:
            self.hold(button)
            self.wait(_HALF_A_TAP_S)
            self.release(button)
            self.wait(_HALF_A_TAP_S)

    def hold(self, button: str) -> None:
        self.machine.hold_button(button)
        self._button_counts_at = self.clock.now() + _BUTTON_COUNTS_S

    def release(self, button: str) -> None:
        self.machine.release_button(button)
        self._button_counts_at = self.clock.now() + _BUTTON_COUNTS_S

    def throw(self, number: int, piece: Piece = "wit") -> None:
        """Waits until Roll is accepted, taps it with loaded dice, and waits for them to stop."""
        if piece not in PIECES:
            raise ValueError(f'unknown piece "{piece}": {suggest(piece, PIECES)}')
        self._wait_for(self.controller.accepts_roll, "Roll to throw the dice", 100, _GLANCE_S)
        if (due := self._told().get("game.turn")) != side_of(piece):
            whose = say(f"name.{due}") if due else "nobody"
            raise SimulationError(f"expected a throw for {piece}, but the turn is with {whose}")
        self._dice.load(Throw(piece, number))
        self.tap("roll")
        self._dice.unload()
        if not self._is_tumbling():
            raise SimulationError("expected the dice to tumble, but Roll did nothing")
        self._wait_for(lambda: not self._is_tumbling(), "the dice to stop")

    def handles(self) -> None:
        """Pulls both handles by hand."""
        self.machine.pull_handles()
        self.wait(2 * _HALF_A_TAP_S)

    def wait(self, seconds: float) -> None:
        self.clock.run_for(seconds)

    def wait_until(self, condition: Callable[[], object], what: str = "the condition") -> None:
        """Lets time pass until the first instant at which it holds, for ten minutes at most."""
        self._wait_for(condition, what)

    def fault(self, kind: str, which: Square | None = None) -> None:
        """`which` is the square of a sensor's or a pellet's fault, or the stuck button."""
        self._set_fault(kind, which, present=True)

    def mend(self, kind: str, which: Square | None = None) -> None:
        self._set_fault(kind, which, present=False)

    def powercut(self) -> None:
        """The power fails and returns. Whatever was not yet saved is lost."""
        self.machine.cut_power()
        self._store.failing = True
        self._store.close()
        self._boot()

    def _boot(self) -> None:
        self._store = open_store(Path(self._folder.name), threaded=False)
        self._store.failing = self._disk_fails
        hardware = self.machine.boot()
        self.controller = Controller(self.settings, self.layout, hardware, self._store, self._dice)
        self._readings: dict[str, Any] = {}
        self.controller.subscribe(self._readings.clear)
        self.controller.start()
        self.wait(0)
        self._let_the_link_settle()

    def _let_the_link_settle(self) -> None:
        cut = self.machine.faults & {("unplug", None), ("chain", None)}

        def settled() -> bool:
            sees = self.controller.sees_board()
            return not sees and self["faults"] > 0 if cut else sees

        if self.machine.parts.channels:
            self._wait_for(settled, "the controller to find the board")

    def _told(self) -> dict[str, Any]:
        if not self._readings:
            self._readings.update(read_controller(self.controller.status()))
        return self._readings

    def _is_warning(self) -> bool:
        show = self.controller.status().view.show
        return show is not None and show.name == "warning"

    def _is_tumbling(self) -> bool:
        ring = self.controller.status().view.ring
        return ring is not None and ring.tumbling

    def _wait_for(
        self,
        condition: Callable[[], object],
        what: str,
        longest: float = _LONGEST_WAIT_S,
        glance: float = math.inf,
    ) -> None:
        """Looks after every callback, and every `glance` for what changes with time alone."""
        clock, end = self.clock, self.clock.now() + longest
        while not condition():
            if clock.now() >= end:
                shown = self.controller.status().view.hint
                says = say(f"hint.{shown.key}", **dict(shown.values))
                raise SimulationError(f'waited {longest:g} s for {what}; the board says "{says}"')
            until = min(end, clock.now() + glance)
            if not clock.run_next(until):
                clock.run_until(until)

    def _set_fault(self, kind: str, which: Square | None, present: bool) -> None:
        if kind == "disk":
            self._disk_fails = self._store.failing = present
            return
        change = self.machine.fault if present else self.machine.mend
        if which is not None and kind in SENSOR_FAULTS:
            change(kind, self._channel(which))
        else:
            change(kind, None if which is None else str(which))
        self.wait(0)

    def _channel(self, square: Square) -> int:
        x, y = map(int, square.split(",")) if isinstance(square, str) else square
        maze = self.layout.maze
        if not maze.contains(x, y) or maze.square(x, y) not in self.layout.channels:
            raise ValueError(f"there is no pellet with a sensor at {x},{y}")
        return self.layout.channels[maze.square(x, y)]

"""The pixels, the display and the piezo: what they show, and their drivers."""

from collections.abc import Callable
from dataclasses import dataclass

from hal.limiter import limit, milliamps
from hal.ports import Listener, PartStatus, Tune
from hal.sim.computer import Computer, Driver
from hal.sim.pellets import Faults

_DISPLAY_CHECK = 1.0


@dataclass
class Shown:
    changed: Callable[[], object]
    frame: bytes
    milliamps_peak: int = 0
    text: str = ""
    tune: Tune | None = None
    tunes_played: int = 0
    volume: float = 0.0

    def go_dark(self) -> None:
        self.frame, self.text = bytes(len(self.frame)), ""
        self.changed()


class SimulatedPixels(Driver):
    def __init__(self, computer: Computer, shown: Shown, max_milliamps: int) -> None:
        super().__init__(computer)
        self._shown = shown
        self._max_milliamps = max_milliamps

    def show(self, frame: bytes) -> None:
        self._computer.run(lambda: self._latch(frame))

    def close(self) -> None:
        self.show(b"")

    def _latch(self, frame: bytes) -> None:
        shown = self._shown
        size = len(shown.frame)
        frame = limit(bytes(frame[:size].ljust(size, b"\0")), self._max_milliamps)
        shown.milliamps_peak = max(shown.milliamps_peak, milliamps(frame))
        if frame != shown.frame:
            shown.frame = frame
            shown.changed()


class SimulatedDisplay(Driver):
    def __init__(self, computer: Computer, shown: Shown, faults: Faults) -> None:
        super().__init__(computer)
        self._shown = shown
        self._faults = faults
        self._wanted = ""
        self._problem: str | None = None

    def start(self, listener: Listener) -> None:
        super().start(listener)
        self._write()

    def show(self, text: str) -> None:
        self._wanted = text
        self._computer.run(self._write)

    def close(self) -> None:
        super().close()
        self.show("")

    def check_soon(self) -> None:
        """Stands for a driver's regular check, which finds a fault even while the text is still."""
        self._computer.call_at(self._computer.now() + _DISPLAY_CHECK, self._write)

    def _write(self) -> None:
        problem = "The display does not answer." if ("display", None) in self._faults else None
        if problem != self._problem:
            self._problem = problem
            self._tell([PartStatus("display", problem)])
        if not problem and self._shown.text != self._wanted:
            self._shown.text = self._wanted
            self._shown.changed()


class SimulatedPiezo(Driver):
    def __init__(self, computer: Computer, shown: Shown, faults: Faults | None = None) -> None:
        super().__init__(computer)
        self._shown = shown
        self._faults = faults

    def play(self, tune: Tune, volume: float) -> None:
        if ("piezo", None) not in (self._faults or ()):
            self._computer.run(lambda: self._sound(tune, volume))

    def _sound(self, tune: Tune, volume: float) -> None:
        self._shown.tune, self._shown.volume = tune, volume
        self._shown.tunes_played += 1
        self._shown.changed()

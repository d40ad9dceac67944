"""The Pi's supply and its temperature, from files in /sys that the sandboxed service can read."""

import math
import threading
import time
from functools import partial
from pathlib import Path

from hal.pi.loop import Loop
from hal.pi.status import StatusReporter
from hal.ports import Listener

# The firmware starts to slow the processor at 80 °C.
HOT_CELSIUS, _COOL_CELSIUS = 80, 75
# The kernel asks the firmware every 2 s if there was a dip, and holds the answer until the next.
_POLL_SECONDS = 0.9
_DIP_SHOWN_SECONDS = 60.0


def under_voltage(root: Path) -> bool | None:
    """Whether the supply dipped in the last two seconds, or None if the kernel does not say."""
    alarm = _reading(root / "sys/class/hwmon", "name", "rpi_volt", "in0_lcrit_alarm")
    return None if alarm is None else bool(alarm)


def celsius(root: Path) -> float | None:
    """The processor's temperature, or None if the kernel does not say."""
    thousandths = _reading(root / "sys/class/thermal", "type", "cpu-thermal", "temp")
    return None if thousandths is None else thousandths / 1000


def _reading(sensors: Path, label_file: str, label: str, value_file: str) -> int | None:
    """Goes by the label, since a sensor's number depends on the order in which drivers load."""
    try:
        for name in sensors.glob(f"*/{label_file}"):
            if name.read_text().strip() == label:
                return int(name.with_name(value_file).read_text())
    except (OSError, ValueError):
        pass
    return None


class Symptoms:
    """Turns readings into problems that last long enough to be seen, and do not flicker."""

    def __init__(self) -> None:
        self._last_dip = -math.inf
        self._hot = False

    def judge(self, dipped: bool | None, degrees: float | None, now: float) -> tuple[bool, bool]:
        """Whether the supply is weak, and whether the Pi is hot. Either reading may be missing."""
        if dipped:
            self._last_dip = now
        if degrees is not None:
            self._hot = degrees >= (_COOL_CELSIUS if self._hot else HOT_CELSIUS)
        return now < self._last_dip + _DIP_SHOWN_SECONDS, self._hot


class Vitals:
    """Watches both from a thread, since a reading can wait on the firmware."""

    def __init__(self, loop: Loop, root: Path = Path("/")) -> None:
        self._loop = loop
        self._root = root
        self._supply, self._cooling = StatusReporter("supply"), StatusReporter("cooling")
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._watch, daemon=True)

    def start(self, listener: Listener) -> None:
        self._supply.listener = self._cooling.listener = listener
        self._loop.call_at(self._loop.now(), self._thread.start)

    def close(self) -> None:
        self._supply.listener = self._cooling.listener = None
        self._closed.set()

    def _watch(self) -> None:
        symptoms, last = Symptoms(), (False, False)
        while not self._closed.is_set():
            found = symptoms.judge(under_voltage(self._root), celsius(self._root), time.monotonic())
            if found != last:
                last = found
                self._loop.call_soon_threadsafe(partial(self._report, *found))
            self._closed.wait(_POLL_SECONDS)

    def _report(self, weak: bool, hot: bool) -> None:
        self._supply.report("under-voltage in the last minute" if weak else None)
        self._cooling.report(f"the processor reached {HOT_CELSIUS} °C" if hot else None)

"""A passive piezo on one pin. The loop times the notes, and the pin library makes the wave."""

from collections.abc import Iterator
from contextlib import closing, suppress
from functools import partial
from typing import Any

from hal.pi.gpio import RETRY_SECONDS, Gpio
from hal.pi.loop import Loop, Opener, describe
from hal.pi.status import StatusReporter
from hal.ports import Listener, Timer, Tune

# lgpio refuses a higher frequency, and gpiozero rounds a duty under 1% down to silence.
_MAX_HERTZ = 10_000
_MIN_DUTY = 0.011
_LOUDEST_DUTY = 0.5
# lgpio starts a note when its thread next wakes: within a cycle of a wave, or 20 ms with none.
# So silence is a wave with no duty, which holds the pin low.
_IDLE_HERTZ = 500


class PwmPiezo:
    """A passive piezo on one pin, which plays a tune note by note."""

    def __init__(self, loop: Loop, gpio: Gpio, pin: int) -> None:
        self._loop = loop
        self._gpio = gpio
        self._number = pin
        self._pin: Any = None
        self._next_note: Timer | None = None
        self._status = StatusReporter("piezo")
        self._opener = Opener(loop, self._open, self._take, self._status.report, RETRY_SECONDS)

    def start(self, listener: Listener) -> None:
        self._status.listener = listener
        self._opener.start()

    def play(self, tune: Tune, volume: float) -> None:
        self._cut_off()
        if self._pin is not None:
            # A piezo is loud already at a small duty, so the low end gets the finer steps.
            duty = max(_MIN_DUTY, _LOUDEST_DUTY * min(volume, 1) ** 2)
            self._sound(iter(tune.notes if volume > 0 else ()), duty, self._loop.now())

    def close(self) -> None:
        self._status.listener = None
        self._opener.cancel(_close)
        self._release()

    def _open(self) -> Any:
        with self._gpio.claiming(self._number) as pin:
            pin.output_with_state(0)
            pin.frequency = _IDLE_HERTZ
            return pin

    def _take(self, pin: Any) -> None:
        self._pin = pin
        self._status.report(None)

    def _sound(self, notes: Iterator[tuple[int, int]], duty: float, start: float) -> None:
        note = next(notes, None)
        hertz, milliseconds = note or (0, 0)
        try:
            if hertz:
                self._pin.frequency = min(hertz, _MAX_HERTZ)
                self._pin.state = duty
            else:
                self._pin.state = 0
                self._pin.frequency = _IDLE_HERTZ
        except Exception as error:
            self._fail(f"GPIO{self._number}: {describe(error)}")
            return
        if note is not None:
            end = start + milliseconds / 1000
            self._next_note = self._loop.call_at(end, partial(self._sound, notes, duty, end))

    def _fail(self, problem: str) -> None:
        self._release()
        self._loop.call_at(self._loop.now(), partial(self._status.report, problem))
        self._opener.retry()

    def _cut_off(self) -> None:
        if self._next_note:
            self._next_note.cancel()

    def _release(self) -> None:
        self._cut_off()
        if self._pin is not None:
            _close(self._pin)
            self._pin = None


def _close(pin: Any) -> None:
    with suppress(Exception), closing(pin):
        # A wave that is stopped may leave the pin high.
        pin.frequency = None
        pin.state = 0

"""The four-character display: an HT16K33 on I2C, written by a thread since the bus can stall."""

import os
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Protocol

from hal.pi.devices import I2C
from hal.pi.loop import Loop, describe
from hal.pi.status import StatusReporter
from hal.ports import Listener

_HEADER_BUS = 1
_REFRESH_SECONDS = 1.0


class SmBus(Protocol):
    def write_bytes(self, address: int, data: bytes, /) -> None: ...

    def read_bytes(self, address: int, count: int, /) -> bytes: ...

    def close(self) -> None: ...


def header_bus() -> SmBus:
    """The bus on GPIO2 and GPIO3."""
    from Adafruit_PureIO.smbus import SMBus

    os.close(I2C.open())
    bus: SmBus = SMBus(_HEADER_BUS)
    return bus


class MockBus:
    """A bus on which every address answers."""

    def write_bytes(self, address: int, data: bytes, /) -> None:
        pass

    def read_bytes(self, address: int, count: int, /) -> bytes:
        return bytes(count)

    def close(self) -> None:
        pass


class _I2C:
    """As much of `busio.I2C` as the display's class uses.

    The real one wraps the same bus, but needs `board`, which loads a second GPIO library.
    """

    def __init__(self, bus: SmBus) -> None:
        self._bus = bus

    def try_lock(self) -> bool:
        return True

    def unlock(self) -> None:
        pass

    def writeto(self, address: int, data: bytes, *, start: int = 0, end: int | None = None) -> None:
        self._bus.write_bytes(address, bytes(data[start:end]))

    def readfrom_into(self, address: int, buffer: bytearray) -> None:
        buffer[:] = self._bus.read_bytes(address, len(buffer))


class SegmentDisplay:
    """The console's four-character display: an HT16K33 on I2C."""

    def __init__(
        self, loop: Loop, address: int, open_bus: Callable[[], SmBus] = header_bus
    ) -> None:
        self._loop = loop
        self._address = address
        self._open_bus = open_bus
        self._text = ""
        self._closed = False
        self._changes: SimpleQueue[None] = SimpleQueue()
        self._status = StatusReporter("display")
        self._thread = threading.Thread(target=self._keep_writing, daemon=True)

    def start(self, listener: Listener) -> None:
        self._status.listener = listener
        self._loop.call_at(self._loop.now(), self._thread.start)

    def show(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self._changes.put(None)

    def close(self) -> None:
        self._status.listener = None
        self._closed = True
        self._changes.put(None)
        if self._thread.is_alive():
            self._thread.join(timeout=2)

    def _keep_writing(self) -> None:
        last_problem = None
        while not self._closed:
            problem = self._write(self._text)
            if problem != last_problem:
                last_problem = problem
                self._loop.call_soon_threadsafe(partial(self._status.report, problem))
            with suppress(Empty):
                self._changes.get(timeout=_REFRESH_SECONDS)
                while True:
                    self._changes.get_nowait()
        self._write("")

    def _write(self, text: str) -> str | None:
        """Sets the chip up each time: after a loose lead it answers again, but is asleep."""
        try:
            from adafruit_ht16k33.segments import Seg14x4

            with closing(self._open_bus()) as bus:
                display = Seg14x4(_I2C(bus), self._address, auto_write=False)
                display.print(text)
                display.show()
        except Exception as error:
            return describe(error)
        return None

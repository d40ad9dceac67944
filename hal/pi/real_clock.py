"""Real time for the drivers and the game: asyncio's loop, and the signals that stop it."""

import asyncio
import math
import signal
from collections.abc import Callable, Coroutine
from contextlib import suppress
from time import monotonic
from typing import Any, Self

from hal.ports import Timer

_STOP_SIGNALS = ("SIGTERM", "SIGINT", "SIGHUP")
_POLL_SECONDS = 0.005


class RealClock:
    """The clock and the loop for real time. Nothing happens outside its `run` and `wait` calls.

    An exception in a callback comes out of that call, where asyncio would log it and go on. Inside
    a `with` block, so does a signal to stop, as `KeyboardInterrupt`.
    """

    def __init__(self) -> None:
        self._loop = asyncio.new_event_loop()
        self._tasks: list[asyncio.Task[None]] = []
        self._reason_to_stop: BaseException | None = None

    def __enter__(self) -> Self:
        for name in _STOP_SIGNALS:
            # Windows has only Ctrl-C, which raises by itself. `nohup` ignores SIGHUP.
            with suppress(AttributeError, NotImplementedError):
                number = getattr(signal, name)
                if name != "SIGHUP" or signal.getsignal(number) != signal.SIG_IGN:
                    self._loop.add_signal_handler(number, self._stop, KeyboardInterrupt())
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def now(self) -> float:
        return monotonic()

    def call_at(self, when: float, callback: Callable[[], object]) -> Timer:
        return self._loop.call_at(when, self._guard, callback)

    def call_soon_threadsafe(self, callback: Callable[[], object]) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._guard, callback)

    def add_reader(self, descriptor: int, callback: Callable[[], object]) -> None:
        self._loop.add_reader(descriptor, self._guard, callback)

    def remove_reader(self, descriptor: int) -> None:
        self._loop.remove_reader(descriptor)

    def run_until(self, when: float) -> None:
        timer = None if when == math.inf else self._loop.call_at(when, self._loop.stop)
        self._loop.run_forever()
        if timer:
            timer.cancel()
        if reason := self._reason_to_stop:
            self._reason_to_stop = None
            raise reason

    def run_for(self, seconds: float) -> None:
        self.run_until(self.now() + seconds)

    def wait_for(self, condition: Callable[[], object], timeout: float = math.inf) -> bool:
        """Runs until `condition()` is true, and says whether that was within `timeout` seconds."""
        end = self.now() + timeout
        while not condition():
            if self.now() >= end:
                return False
            self.run_for(_POLL_SECONDS)
        return True

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        if self._tasks:
            with suppress(RuntimeError):  # A second signal has stopped the loop.
                self._loop.run_until_complete(asyncio.wait(self._tasks, timeout=3))
        self._loop.close()

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        """Runs `work` beside the callbacks, until it ends or the clock closes."""

        def finished(task: asyncio.Task[None]) -> None:
            if not task.cancelled():
                self._guard(task.result)

        self._tasks.append(self._loop.create_task(work))
        self._tasks[-1].add_done_callback(finished)

    def _guard(self, callback: Callable[[], object]) -> None:
        try:
            callback()
        except Exception as error:
            self._stop(error)

    def _stop(self, reason: BaseException) -> None:
        # A crash must not pass for a clean stop.
        if not isinstance(self._reason_to_stop, Exception):
            self._reason_to_stop = reason
        self._loop.stop()

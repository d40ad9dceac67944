"""The chain of NeoPixels, driven from a process of its own (`hal.pi.strip`).

A frame takes 7 ms on the wire, and the library's compiled back ends hold the GIL and can crash.
One frame is in flight at a time, and the newest of those that wait goes next.
"""

import json
import math
import os
import socket
import subprocess
import sys
from contextlib import suppress

from hal.pi import strip
from hal.pi.computer import pi_generation, pi_model
from hal.pi.loop import Loop, describe
from hal.pi.status import StatusReporter
from hal.ports import Listener, Timer

_FIRST_RETRY_SECONDS = 0.5
_LAST_RETRY_SECONDS = 30.0
_PATIENCE_SECONDS = 5.0
# The first frame also waits for the libraries to load from a cold SD card.
_FIRST_PATIENCE_SECONDS = 30.0


class NeoPixels:
    """`pin` is a GPIO number, or None for Blinka's stand-in board."""

    def __init__(
        self, loop: Loop, pin: int | None, count: int, order: str, max_milliamps: int
    ) -> None:
        self._loop = loop
        self.has_shown = False
        """Until the strip has taken a frame or failed, nothing is known of it."""
        generation = pi_generation(pi_model())
        arguments = json.dumps([generation, pin, count, order, max_milliamps])
        # Without -P, a board.py in the working folder would hide Blinka's.
        self._command = [sys.executable, "-P", "-m", strip.__name__, arguments]
        self._environment = strip.blinka_environment(generation, pin)
        self._size = 3 * count
        self._newest = self._sent = bytes(self._size)
        self._answer_due = math.inf
        self._retry_after = _FIRST_RETRY_SECONDS
        self._process: subprocess.Popen[bytes] | None = None
        self._socket: socket.socket | None = None
        self._timer: Timer | None = None
        self._status = StatusReporter("pixels")

    def start(self, listener: Listener) -> None:
        self._status.listener = listener
        self._timer = self._loop.call_at(self._loop.now(), self._launch)

    def show(self, frame: bytes) -> None:
        self._newest = frame
        if self._answer_due == math.inf and frame != self._sent:
            self._send(_PATIENCE_SECONDS)

    def close(self) -> None:
        self._hang_up()
        if self._process:
            try:
                self._process.wait(_PATIENCE_SECONDS)
            except subprocess.TimeoutExpired:
                self._process.kill()

    def _launch(self) -> None:
        if self._process:
            self._process.poll()
        try:
            self._socket, theirs = socket.socketpair()
            with theirs:
                # Its own session keeps Ctrl-C from it, so that it can still darken the strip.
                self._process = subprocess.Popen(
                    self._command,
                    stdin=theirs.fileno(),
                    env=os.environ | self._environment,
                    start_new_session=True,
                )
        except OSError as error:
            self._fail(describe(error))
            return
        self._socket.setblocking(False)
        self._loop.add_reader(self._socket.fileno(), self._read_answer)
        self._send(_FIRST_PATIENCE_SECONDS)
        self._watch()

    def _send(self, patience: float) -> None:
        if self._socket:
            self._sent = self._newest
            self._answer_due = self._loop.now() + patience
            # If the process is gone, its socket says so to `_read_answer`.
            with suppress(OSError):
                self._socket.sendall(self._sent[: self._size].ljust(self._size, b"\0"))

    def _read_answer(self) -> None:
        assert self._socket
        try:
            answer = self._socket.recv(4096)
        except OSError:
            answer = b""
        if answer != strip.SHOWN:
            problem = answer.lstrip(strip.SHOWN).decode(errors="replace")
            self._fail(problem or "the pixels' library crashed")
            return
        self._answer_due, self.has_shown = math.inf, True
        self._retry_after = _FIRST_RETRY_SECONDS
        self.show(self._newest)
        self._status.report(None)

    def _watch(self) -> None:
        now = self._loop.now()
        if now > self._answer_due:
            self._fail("the pixels' library hung")
        else:
            self._timer = self._loop.call_at(now + _PATIENCE_SECONDS / 2, self._watch)

    def _fail(self, problem: str) -> None:
        self._hang_up()
        if self._process:
            self._process.kill()
        self._timer = self._loop.call_at(self._loop.now() + self._retry_after, self._launch)
        self._retry_after = min(2 * self._retry_after, _LAST_RETRY_SECONDS)
        self._status.report(problem)

    def _hang_up(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._socket:
            self._loop.remove_reader(self._socket.fileno())
            self._socket.close()
            self._socket = None

"""Everything that the Pico decides, with no hardware in it. The simulator runs this too."""

import struct

from firmware import protocol, ticks
from firmware.coil import CoilBudget
from firmware.limits import MAX_PULSE_MS, MIN_PULSE_MS
from firmware.pins import MAX_CHIPS
from firmware.protocol import Frame
from firmware.scanner import Scanner
from firmware.session import Session

# MicroPython has no `typing`, and never evaluates an annotation.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

_INBOX = 8
_PULSE_HEADER = struct.calcsize(protocol.PULSE_FORMAT)


class Logic:
    """Call `step` every millisecond with a scan of `chips` bytes, and send what it returns.

    `fire(milliseconds)` must start a pulse that ends by itself. While the sample stays the same and
    nothing is received, the steps before `next_deadline` do nothing and may be left out.
    """

    def __init__(self, now: int, fire: "Callable[[int], object]") -> None:
        self.chips = 0
        self.leaving = False
        self._now = now
        self._fire = fire
        self._budget = CoilBudget(now)
        self._decoder = protocol.Decoder()
        self._inbox: list[Frame] = []
        self._session: Session | None = None
        self._pulse_started = now
        self._pulse_ms = 0
        self._just_fired = False

    def receive(self, data: bytes) -> None:
        """Frames wait for the next step, so that a pulse is always judged on a fresh scan."""
        for frame in self._decoder.feed(data):
            if frame.kind == protocol.LEAVE:
                self.leaving = True
            self._inbox.append(frame)
            if len(self._inbox) > _INBOX:
                self._inbox.pop(0)

    def step(self, now: int, sample: bytearray, line_busy: bool = False) -> bytes:
        """While the line is busy with the frame before, nothing is returned."""
        self._now = now
        if self._just_fired:
            # The step that fired may have been slow, and the rest must count from the pin.
            self._just_fired = False
            self._pulse_started = (now - 1) & ticks.MASK
            self._budget.postpone_last(self._pulse_started)
        self._budget.forget_old_pulses(now)
        if session := self._session:
            session.scanner.scan(now, sample)
            session.follow_scanner(now)
            if self._pulse_ms and self._pulse_left() <= 0:
                self._pulse_ms = 0
                session.report(protocol.PULSE_DONE, struct.pack(protocol.DONE_FORMAT, now))
        reply = b""
        while self._inbox:
            reply = self._handle(self._inbox.pop(0)) or reply
        if line_busy:
            if self._session:
                self._session.wait_for_line(now)
            return b""
        return reply or (self._session.transmit(now) if self._session else b"")

    def fits_buffer(self) -> bool:
        """Whether what the last step returned can be written at once, with no risk of waiting."""
        return self._session is not None and self._session.fits_buffer()

    def next_deadline(self) -> int | None:
        """The tick of the next step that matters, if any."""
        wait = self.quiet_for()
        return None if wait == ticks.NEVER else (self._now + wait) & ticks.MASK

    def quiet_for(self) -> int:
        """The milliseconds from the last step to the next that matters."""
        wait = 1 if self._inbox or self._just_fired else self._budget.quiet_for(self._now)
        if self._session:
            wait = min(wait, self._session.quiet_for(self._now), self._session.scanner.quiet_for())
        if self._pulse_ms:
            wait = min(wait, self._pulse_left())
        return max(1, wait)

    def _pulse_left(self) -> int:
        return self._pulse_ms + 1 - ticks.elapsed(self._now, self._pulse_started)

    def _handle(self, frame: Frame) -> bytes:
        session = self._session
        if not session or frame.session != session.number:
            return self._greet(frame) if frame.kind == protocol.HELLO else b""
        if frame.kind in (protocol.ACK, protocol.GET_SNAPSHOT, protocol.PULSE):
            session.acknowledge(frame)
            session.follow_scanner(self._now)
        if frame.kind == protocol.GET_SNAPSHOT and session.accept_command(frame):
            session.report_snapshot(self._now)
        elif frame.kind == protocol.PULSE and session.accept_command(frame):
            self._pulse(session, frame)
        return b""

    def _greet(self, hello: Frame) -> bytes:
        version = bytes([protocol.VERSION])
        if hello.payload[:1] != version:
            self._session = None
            self._pulse_ms = 0
            return protocol.encode(protocol.WRONG_VERSION, hello.session, 0, 0, self._now, version)
        if len(hello.payload) == struct.calcsize(protocol.HELLO_FORMAT):
            _, chips, active_low = struct.unpack(protocol.HELLO_FORMAT, hello.payload)
            if 1 <= chips <= MAX_CHIPS:
                self.chips = chips
                scanner = Scanner(self._now, chips, bool(active_low))
                self._session = Session(self._now, hello.session, scanner)
                self._pulse_ms = 0
        return b""

    def _pulse(self, session: Session, request: Frame) -> None:
        refusal = self._refusal(session.scanner, request)
        if refusal:
            reason, wait = refusal
            answer = struct.pack(protocol.REFUSED_FORMAT, protocol.REASONS.index(reason), wait)
            session.report(protocol.PULSE_REFUSED, answer)
            return
        self._pulse_ms = struct.unpack_from(protocol.PULSE_FORMAT, request.payload)[0]
        self._pulse_started = self._now
        self._budget.spend(self._now, self._pulse_ms)
        self._fire(self._pulse_ms)
        self._just_fired = True
        session.report(protocol.HEARTBEAT)

    def _refusal(self, scanner: Scanner, request: Frame) -> tuple[str, int] | None:
        if len(request.payload) != _PULSE_HEADER + scanner.chips:
            return "length", 0
        milliseconds, seen = struct.unpack_from(protocol.PULSE_FORMAT, request.payload)
        if not MIN_PULSE_MS <= milliseconds <= MAX_PULSE_MS:
            return "length", 0
        if ticks.elapsed(self._now, request.clock) > protocol.STALE_MS:
            return "stale", 0
        if not scanner.trusted:
            return "chain", 0
        if scanner.changed_since(seen, request.payload[_PULSE_HEADER:]):
            return "hand", 0
        rest = self._budget.rest_wait(self._now)
        duty = self._budget.duty_wait(self._now, milliseconds)
        if duty > rest:
            return "duty", duty
        return ("rest", rest) if rest else None

"""The Pico's end of the protocol on a pseudo-terminal, pressing faster than any hand."""

import os
import select
import struct
import time
import tty

from firmware import protocol

_EDGES_A_REPORT = 16
_PRESS_APART_MS = 12
_PULL_MS = 16


class Pico:
    def __init__(self, chips):
        self._near, self._far = os.openpty()
        tty.setraw(self._far)
        self.port = os.ttyname(self._far)
        self.session = None
        self.down = set()
        self._chips = chips
        self._decoder = protocol.Decoder()
        self._sequence = self._ack = self._edges = self._skipped_ms = 0
        self._born = self._spoke_at = time.monotonic()

    def set(self, channels, down):
        """Reports them all in one write, and returns its time in nanoseconds.

        A whole board in one scan would be a fault. So this Pico's clock jumps ahead, and the stamps
        are spread over that time, as in a backlog of quick presses or a pull of the handles.
        """
        self.down = self.down | set(channels) if down else self.down - set(channels)
        self._edges = (self._edges + len(channels)) & protocol.EDGE_COUNT_MASK
        first, apart = self._tick(), _PRESS_APART_MS if down else _PULL_MS / max(1, len(channels))
        stamps = [first + int(place * apart) for place in range(len(channels))]
        self._skipped_ms += max(stamps, default=first) - first
        words = b"".join(
            struct.pack("<I", (stamp & protocol.STAMP_MASK) << 10 | n << 1 | down)
            for stamp, n in zip(stamps, channels, strict=True)
        )
        size = 4 * _EDGES_A_REPORT
        payloads = [words[start : start + size] for start in range(0, len(words), size)]
        return self._report(protocol.EDGES, *payloads)

    def serve(self, seconds, until=lambda: False):
        """Answers the Pi, and keeps the link up."""
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0 and not until():
            if select.select([self._near], [], [], min(left, 0.1))[0]:
                for frame in self._decoder.feed(os.read(self._near, 4096)):
                    self._answer(frame)
            quiet_ms = 1000 * (time.monotonic() - self._spoke_at)
            if self.session is not None and quiet_ms >= protocol.HEARTBEAT_MS:
                self._report(protocol.HEARTBEAT, b"")

    def close(self):
        os.close(self._near)
        os.close(self._far)

    def _answer(self, frame):
        if frame.kind == protocol.HELLO and frame.session != self.session:
            self.session, self._sequence, self._ack = frame.session, 0, 0
        elif frame.kind == protocol.GET_SNAPSHOT:
            self._ack = frame.sequence
        else:
            return
        header = struct.pack(protocol.SNAPSHOT_FORMAT, self._tick(), self._edges)
        down = sum(1 << channel for channel in self.down)
        self._report(protocol.SNAPSHOT, header + down.to_bytes(self._chips, "little"))

    def _report(self, kind, *payloads):
        data = b""
        for payload in payloads:
            number = self._sequence = protocol.following(self._sequence)
            data += protocol.encode(kind, self.session, number, self._ack, self._tick(), payload)
        self._spoke_at = time.monotonic()
        sent_ns = time.monotonic_ns()
        os.write(self._near, data)
        return sent_ns

    def _tick(self):
        return int(1000 * (time.monotonic() - self._born)) + self._skipped_ms


def presses_in(reads):
    """When each channel's press was read, from the stamped bytes that the Pi got."""
    decoder = protocol.Decoder()
    return {
        word >> 1 & 0x1FF: read_ns
        for read_ns, data in reads
        for frame in decoder.feed(data)
        if frame.kind == protocol.EDGES
        for (word,) in struct.iter_unpack("<I", frame.payload)
        if word & 1
    }

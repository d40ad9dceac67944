"""Tells which of several serial ports has our firmware behind it."""

import os
import time
from collections.abc import Iterable
from contextlib import suppress

from firmware import protocol

# Every version of the firmware answers a greeting of version 0 with its own version. This frame
# has none of the control bytes that would interrupt somebody else's MicroPython program.
_CALL = protocol.encode(protocol.HELLO, 0, 0, 0, 0, b"\0")
_CALLS = 12
_CALL_SECONDS = 0.1
_READ_BYTES = 4096


def who_answers(descriptors: Iterable[int]) -> int | None:
    """The port that speaks our version, or failing that any version. It can take over a second."""
    decoders = {descriptor: protocol.Decoder() for descriptor in descriptors}
    other_version = None
    for _ in range(_CALLS):
        for descriptor in decoders:
            with suppress(OSError):
                os.write(descriptor, _CALL)
        time.sleep(_CALL_SECONDS)
        for descriptor, decoder in decoders.items():
            with suppress(OSError):
                for frame in decoder.feed(os.read(descriptor, _READ_BYTES)):
                    if frame.kind == protocol.WRONG_VERSION:
                        if frame.payload[:1] == bytes([protocol.VERSION]):
                            return descriptor
                        other_version = descriptor
    return other_version

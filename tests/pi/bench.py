"""What has happened on the emulated Pi's wires, from the ring that bench.c keeps in its memory."""

import mmap
import os
import re
import struct
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from tests.rig.taps import Ht16k33

MEMORY_BYTES = 1 << 30
SHARED = 0x3000_0000

_WRITTEN = SHARED + 4096
_RING, _RING_BYTES = _WRITTEN + 8, 128 << 20
_HEAD = struct.Struct("<QIHH")
_PIN, _SPI, _PIO, _I2C, _TEXT = range(5)
_LOG, _PULSES = range(2)
_GPSET0 = SHARED + 0x1C
# How long a WS2812B's data line may be high for each kind of bit, in µs.
_ZERO_US, _ONE_US = (0.22, 0.38), (0.58, 1.0)


@dataclass(frozen=True)
class Frame:
    """One transfer to the pixels: by SPI at `hertz`, or with none by a Pi 5's PIO."""

    data: bytes = b""
    hertz: int = 0

    @cached_property
    def colours(self):
        """Each pixel's red, green and blue."""
        if self.hertz:
            highs = re.findall("1+", f"{int.from_bytes(self.data):b}")
            bits = {high: _bit(len(high) * 1e6 / self.hertz) for high in set(highs)}
            sent = int("".join(map(bits.get, highs)), 2).to_bytes(len(highs) // 8)
        else:
            sent = b"".join(word[::-1] for (word,) in struct.iter_unpack("4s", self.data))
        return list(zip(sent[1::3], sent[0::3], sent[2::3], strict=False))

    @property
    def lit(self):
        return {pixel for pixel, colour in enumerate(self.colours) if any(colour)}


class Bench:
    """From one power-up to the next. Nothing is missed, however late it is read."""

    def __init__(self):
        self._file = os.memfd_create("pi")
        os.ftruncate(self._file, MEMORY_BYTES)
        self.memory_path = f"/proc/{os.getpid()}/fd/{self._file}"
        self._memory = mmap.mmap(self._file, MEMORY_BYTES)
        self._position = 0
        self._display = Ht16k33()
        self._shown = [""]
        self._frames = [Frame()]
        self._levels = defaultdict(list)
        self._texts = defaultdict(bytes)

    def close(self):
        self._memory.close()
        os.close(self._file)

    @property
    def log(self):
        self._read()
        return self._texts[_LOG].decode(errors="replace")

    @property
    def pulses(self):
        """The length of each of the solenoid's pulses, in milliseconds."""
        self._read()
        return [int(line) for line in self._texts[_PULSES].split()]

    @property
    def shown(self):
        """Each text that the display has shown."""
        self._read()
        return self._shown

    def cut_the_display_s_power(self):
        self._read()
        self._display.plug()
        self._shown.append("")

    def levels(self, pin):
        """Each change on a pin, as the guest's time in seconds and the new level."""
        self._read()
        return self._levels[pin]

    @property
    def last_pin_set_by_register(self):
        return struct.unpack_from("<I", self._memory, _GPSET0)[0].bit_length() - 1

    @property
    def frames(self):
        """Each frame that was not the same as the one before."""
        self._read()
        return self._frames

    def _read(self):
        (written,) = struct.unpack_from("<Q", self._memory, _WRITTEN)
        assert written - self._position < _RING_BYTES, "the ring was left unread for too long"
        while self._position < written:
            nanoseconds, detail, kind, size = _HEAD.unpack(self._take(_HEAD.size))
            data = self._take(size)
            if kind == _PIN:
                self._levels[detail].append((nanoseconds / 1e9, data[0]))
            elif kind in (_SPI, _PIO):
                if (frame := Frame(data, detail)) != self._frames[-1]:
                    self._frames.append(frame)
            elif kind == _I2C:
                self._display.write_bytes(detail, data)
                if (text := self._display.text.strip()) != self._shown[-1]:
                    self._shown.append(text)
            elif kind == _TEXT:
                self._texts[detail] += data

    def _take(self, size):
        start = self._position % _RING_BYTES
        first = min(size, _RING_BYTES - start)
        self._position += size
        return (
            self._memory[_RING + start : _RING + start + first]
            + (self._memory[_RING : _RING + size - first])
        )


def _bit(microseconds):
    for bit, (least, most) in enumerate((_ZERO_US, _ONE_US)):
        if least <= microseconds <= most:
            return str(bit)
    raise AssertionError(f"The pixels' line was high for {microseconds:.2f} µs, which is no bit.")

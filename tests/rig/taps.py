"""Reads back the bytes that the real NeoPixel and HT16K33 classes send."""

import os
import re
from pathlib import Path
from string import ascii_letters, digits, punctuation

from adafruit_ht16k33.segments import CHARS

_FULL_STOP = 0x4000
# Some characters share their segments, as ":" and "I" do. The later one is taken.
_GLYPHS = {
    int.from_bytes(bytes(CHARS[2 * (ord(glyph) - 32) :][:2])) | stop: glyph + "." * bool(stop)
    for glyph in f"{punctuation}{ascii_letters}{digits} "
    for stop in (_FULL_STOP, 0)
}


def tapping(folder):
    """The environment in which a process records into `folder`."""
    paths = [str(Path(__file__).with_name("pi_modules")), os.environ.get("PYTHONPATH")]
    return {"RIG_FOLDER": str(folder), "PYTHONPATH": os.pathsep.join(filter(None, paths))}


def colours_on_spi(transfer, hertz):
    """The bytes that pixels take from an SPI transfer. It fails on a pulse that some would misread.

    The limits suit the WS2812B, old and new, and the SK6812.
    """
    bits = ""
    for pulse in re.findall("1+", "".join(f"{byte:08b}" for byte in transfer)):
        nanoseconds = len(pulse) * 1e9 / hertz
        assert 250 <= nanoseconds <= 380 or 650 <= nanoseconds <= 750, f"{nanoseconds:.0f} ns"
        bits += "01"[nanoseconds > 500]
    return bytes(int(bits[start : start + 8], 2) for start in range(0, len(bits), 8))


class Recording:
    """Every write so far, from a file that another process is adding to."""

    def __init__(self, path):
        path.touch()
        self._path = path
        self._position = 0
        self._writes = []

    def read(self):
        with self._path.open("rb") as file:
            file.seek(self._position)
            *lines, _unfinished = file.read().split(b"\n")
        self._position += sum(len(line) + 1 for line in lines)
        self._writes += [bytes.fromhex(line.decode()) for line in lines]
        return self._writes


class Strip(Recording):
    """A chain of pixels that take green, then red, then blue."""

    def __init__(self, folder):
        super().__init__(folder / "strip")

    @property
    def frame(self):
        """What shows now, as red, green and blue; None before the first frame."""
        if not (writes := self.read()):
            return None
        frame = bytearray(writes[-1])
        frame[0::3], frame[1::3] = frame[1::3], frame[0::3]
        return bytes(frame)

    @property
    def lit(self):
        frame = self.frame or b""
        return {start // 3 for start in range(0, len(frame), 3) if any(frame[start : start + 3])}


class Ht16k33:
    """The display's chip, as a bus that has only it. It shows nothing until it is woken."""

    def __init__(self, address=0x70):
        self._address = address
        self.plug()

    def plug(self):
        self.connected = True
        self._oscillating = self._on = False
        self._memory = bytes(16)

    def write_bytes(self, address, data):
        self.read_bytes(address, 0)
        if len(data) > 1 and data[0] == 0:
            self._memory = data[1:]
        self._oscillating |= data == b"\x21"
        self._on |= data == b"\x81"

    def read_bytes(self, address, count):
        if not self.connected or address != self._address:
            raise OSError(121, "Remote I/O error")
        return bytes(count)

    def close(self):
        pass

    @property
    def text(self):
        """Four places, each followed by its full stop if that is lit."""
        if not (self.connected and self._oscillating and self._on):
            return "    "
        places = (int.from_bytes(self._memory[i : i + 2], "little") for i in range(0, 8, 2))
        return "".join(_GLYPHS[bits] for bits in places)

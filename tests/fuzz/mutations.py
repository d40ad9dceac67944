"""Changes that a byte at a time would take too long to reach."""

import random
import re
import zlib

_STRETCH_ONE_IN = 20
_STRETCHED_BYTES = 40_000
_WORD = re.compile(rb"[\w+-]+")
_AWKWARD = (
    *("", "0", "-1", "00", "9" * 30, "1e999", "nan", "0x10", "²", "٣", "１", "ß", "İ", "\0"),
    *("~x", "/", "..", "\\", "\\u007f", "\\ud800", "[", "{}", '"', "'''", "#", ",", "\u2028"),
    *("null", "true", "[]", '""', "1e300", "-1e300", "4000000000", "\\u001b"),
)


class Editor:
    """Edits a text by its words and lines, with those of the samples."""

    def __init__(self, samples):
        text = b"\n".join(samples)
        self._words = sorted(set(_WORD.findall(text))) or [b""]
        self._lines = sorted(set(text.split(b"\n")))

    def edit(self, data, chance):
        words = list(_WORD.finditer(data))
        if words and chance.randrange(3):
            old = chance.choice(words)
            number = str(chance.randrange(20)).encode()
            awkward = chance.choice(_AWKWARD).encode()
            new = chance.choice([chance.choice(self._words), number, awkward])
            return data[: old.start()] + new + data[old.end() :]
        lines = data.split(b"\n")
        at = chance.randrange(len(lines))
        lines[at : at + chance.randrange(2)] = chance.sample(self._lines, chance.randrange(2))
        return b"\n".join(lines)


def stretched(data):
    """For some inputs, a copy with one piece repeated thousands of times; otherwise None.

    It finds what grows too fast. It follows from the input, which stays short and quick to keep.
    """
    chance = random.Random(zlib.crc32(data))
    if not data or chance.randrange(_STRETCH_ONE_IN):
        return None
    unit = chance.choice([rb"(?s).", rb"\d", rb"(?s)..", rb"\w+\W*", rb".*\n"])
    if not (pieces := list(re.finditer(unit, data))):
        return None
    piece = chance.choice(pieces)
    more = piece[0] * (_STRETCHED_BYTES // len(piece[0]))
    return data[: piece.end()] + more + data[piece.end() :]

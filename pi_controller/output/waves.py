"""The light shows. Each is a gradient that travels over a shape, so a frame is three look-ups.

No gradient passes a pixel more than twice a second, which keeps the board under three flashes.
"""

import functools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from pi_controller.layout import Layout
from pi_controller.output.palette import COLOURS, PELLET, Rgb, dimmed

# A pixel's phase is 0 to 254. This last value is for a pixel that the show leaves dark.
DARK = 255
_NIGHT = (8, 6, 20)
_AMBER = (255, 110, 0)

_Shape = Callable[[float, float], float]
"""From x and y, each -1 to 1 across the board, to a phase in turns."""


class Wave(NamedTuple):
    shape: _Shape
    gradient: tuple[Rgb, ...]
    turns_per_s: float


def _ripple(x: float, y: float) -> float:
    return math.hypot(x, y) / 2


def _wheel(x: float, y: float) -> float:
    return math.atan2(y, x) / math.tau


def _spiral(x: float, y: float) -> float:
    return _wheel(x, y) + math.hypot(x, y)


def _curtain(x: float, y: float) -> float:
    return y / 2 + math.sin(x * 7) / 12


def _sideways(x: float, y: float) -> float:
    return abs(x)


_RAINBOW = tuple(COLOURS[name] for name in ("red", "yellow", "green", "blue", "purple"))
_MONSTERS = tuple(COLOURS[name] for name in ("blue", "red", "pink", "orange"))

WAVES = {
    "win": Wave(_ripple, (COLOURS["yellow"], COLOURS["green"], _NIGHT, COLOURS["white"]), 0.7),
    "loss": Wave(_curtain, (*_MONSTERS, _NIGHT, _NIGHT), 0.3),
    "attract": Wave(_spiral, _RAINBOW, 0.25),
    "warning": Wave(lambda x, y: 0, (_AMBER, _NIGHT), 2),
    "handles": Wave(_sideways, (COLOURS["white"], _NIGHT, _NIGHT, _NIGHT), 0.8),
}
# These follow the tune of the same name, for one turn, and only tint the pellets that are lit.
TINTS = {
    "start": Wave(_ripple, (PELLET, COLOURS["green"], COLOURS["white"], PELLET), 0.9),
    "power": Wave(_wheel, (PELLET, COLOURS["blue"], COLOURS["white"], COLOURS["blue"]), 0.9),
    "catch": Wave(_curtain, (PELLET, COLOURS["red"], COLOURS["red"], PELLET), 0.9),
}


def phases(wave: Wave, layout: Layout) -> bytes:
    """Each pixel's place in the wave, in chain order."""
    maze, found = layout.maze, bytearray([DARK]) * layout.pixel_count
    for square, pixel in layout.pixels.items():
        x, y = maze.xy(square)
        turns = wave.shape((2 * x + 1) / maze.width - 1, (2 * y + 1) / maze.height - 1)
        found[pixel] = int(-turns * DARK) % DARK
    return bytes(found)


def paint(wave: Wave, pixel_phases: bytes, age: float) -> bytearray:
    shift = int(age * wave.turns_per_s * DARK) % DARK
    frame = bytearray(3 * len(pixel_phases))
    for channel, table in enumerate(_tables(wave.gradient)):
        frame[channel::3] = pixel_phases.translate(table[shift:] + table[:shift] + b"\0")
    return frame


@functools.cache
def _tables(gradient: Sequence[Rgb]) -> list[bytes]:
    """The red, green and blue of each phase, blending round from one colour to the next."""
    blended = bytearray()
    for phase in range(DARK):
        stop, part = divmod(phase * len(gradient) / DARK, 1)
        start, end = gradient[int(stop)], gradient[(int(stop) + 1) % len(gradient)]
        blended += bytes(map(sum, zip(dimmed(start, 1 - part), dimmed(end, part), strict=True)))
    return [bytes(blended[channel::3]) for channel in range(3)]

"""The colours and rhythms of single lights."""

import math

from pi_controller.view import Colour, Light

Rgb = tuple[int, int, int]

COLOURS: dict[Colour, Rgb] = {
    "white": (200, 200, 200),
    "yellow": (255, 200, 0),
    "red": (255, 0, 0),
    "blue": (0, 60, 255),
    "pink": (255, 50, 130),
    "orange": (255, 80, 0),
    "green": (0, 255, 30),
    "purple": (130, 0, 255),
}
# Dim enough that 201 of them leave the limiter room at the default brightness.
PELLET: Rgb = (110, 95, 70)

STILL = ("steady", "glow")

_DIM = 0.25
_PULSE_S = 1.2
_FLASH_S = 0.4
_BEAT_S = 0.2
# Red, pink and orange are close on an LED, so each monster also has a beat of its own.
# It is bright for most of it, or it would pass for an eaten square.
_BEATS = {"blue": "########", "red": ".#######", "pink": ".#.#####", "orange": ".#.#.###"}


def dimmed(colour: Rgb, level: float) -> bytes:
    red, green, blue = colour
    return bytes((int(red * level), int(green * level), int(blue * level)))


_BRIGHT = {name: bytes(colour) for name, colour in COLOURS.items()}
_GLOWING = {name: dimmed(colour, _DIM) for name, colour in COLOURS.items()}


def shade(light: Light, time: float) -> bytes:
    """The light's pixel at that moment."""
    colour, rhythm = light.colour, light.rhythm
    if rhythm == "pulse":
        level = _DIM + (1 - _DIM) * (1 + math.cos(math.tau * time / _PULSE_S)) / 2
        return dimmed(COLOURS[colour], level)
    if rhythm == "monster":
        beats = _BEATS.get(colour, "#")
        rhythm = "steady" if beats[int(time / _BEAT_S) % len(beats)] == "#" else "glow"
    elif rhythm == "flash" and time % _FLASH_S >= _FLASH_S / 2:
        return bytes(3)
    return _GLOWING[colour] if rhythm == "glow" else _BRIGHT[colour]

"""The sensor chain, the Pico's pins and the solenoid's limits, as the firmware has them."""

from typing import NamedTuple

from firmware import limits, pins

__all__ = [
    "DUTY_MS",
    "DUTY_WINDOW_MS",
    "MARKER",
    "MAX_CHANNELS",
    "MAX_CHIPS",
    "MAX_PULSE_MS",
    "MIN_PULSE_MS",
    "PICO_PINS",
    "PICO_PLACES",
    "REST_MS",
    "Input",
    "channels_on",
    "chips_for",
    "input_of",
]

_LETTERS = "ABCDEFGH"

MAX_CHIPS = pins.MAX_CHIPS
MAX_CHANNELS = MAX_CHIPS * 8 - pins.MARKER_INPUTS
MARKER = {
    letter: bool(pins.MARKER >> bit & 1)
    for bit, letter in enumerate(_LETTERS)
    if pins.MARKER_MASK >> bit & 1
}
"""The inputs of the farthest chip that carry no sensor, and whether each is tied high."""

PICO_PINS = {"coil": pins.COIL, "data": pins.DATA, "load": pins.LOAD, "clock": pins.CLOCK}
PICO_PLACES = (1, 2, 4, 5, 6, 7, 9, 10, 11, 12, 14, 15, 16, 17, 19, 20, 21, 22, 24, 25, 26, 27, 29)
"""Where GP0, 1, 2 and so on are among the Pico's 40 pins."""

MIN_PULSE_MS = limits.MIN_PULSE_MS
MAX_PULSE_MS = limits.MAX_PULSE_MS
REST_MS = limits.REST_MS
DUTY_MS = limits.DUTY_MS
DUTY_WINDOW_MS = limits.DUTY_WINDOW_MS


class Input(NamedTuple):
    """One input of one 74HC165. Chip 0 is the nearest to the Pico."""

    chip: int
    letter: str


def chips_for(sensors: int) -> int:
    """The fewest chips that carry the sensors and the marker. It can pass `MAX_CHIPS`."""
    return (sensors + pins.MARKER_INPUTS + 7) // 8


def channels_on(chips: int) -> int:
    return chips * 8 - pins.MARKER_INPUTS


def input_of(channel: int) -> Input:
    return Input(channel // 8, _LETTERS[channel % 8])

"""config.txt as the Pi's firmware reads it, and what our parts need in it.

The installer writes by this and the doctor checks by it, so that they cannot disagree.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from hal.pi.devices import PWM_PINS, SPI_PIN

CONFIG_FILE = "/boot/firmware/config.txt"

_DEEPEST_INCLUDE = 4
_MOST_INCLUDES = 64
_MOST_BYTES = 1 << 20
_ALIASES = {"i2c": "i2c_arm", "i2c1": "i2c_arm"}
_ON = ("", "on", "true", "yes", "y", "1")
# A dtparam line after one of these overlays sets the overlay's parameter, and not the Pi's.
_HIDDEN_BY = {
    "audio": ("vc4-kms-v3d",),
    "i2c": ("rpi-poe",),
    "i2c1": ("edt-ft5406", "vc4-kms-dsi-waveshare"),
}
_MODEL_FILTERS = {
    "pi0": "Zero",
    "pi0w": "Zero",
    "pi02": "Zero 2",
    "pi3": "(Compute Module )?3",
    "pi3+": "(Compute Module )?3 .*Plus",
    "cm3": "Compute Module 3",
    "cm3+": "Compute Module 3 Plus",
    "pi4": "(Compute Module )?4",
    "pi400": "400",
    "cm4": "Compute Module 4",
    "cm4s": "Compute Module 4S",
    "pi5": "(Compute Module )?5",
    "pi500": "500",
    "cm5": "Compute Module 5",
}


class Need(NamedTuple):
    """A line that our parts need, and what happens without it."""

    key: str
    value: str
    otherwise: str

    def __str__(self) -> str:
        return f"{self.key}={self.value}"


def needs(generation: int | None, pixels_pin: int | None, display: bool) -> Iterator[Need]:
    """`pixels_pin` is None if there are no pixels."""
    if display:
        yield Need("dtparam=i2c_arm", "on", "the display has no bus")
    if generation == 5:
        if pixels_pin == SPI_PIN:
            yield Need("dtparam=spi", "off", "SPI holds the pixels' pin")
    elif pixels_pin == SPI_PIN:
        yield Need("dtparam=spi", "on", "the pixels get no data")
        # SPI's clock follows the core's, which the firmware changes with the load.
        white = "the pixels can lock to full white"
        yield Need("core_freq", "500" if generation == 4 else "250", white)
        if generation == 4:
            yield Need("core_freq_min", "500", white)
    elif pixels_pin in PWM_PINS:
        yield Need("dtparam=audio", "off", "the sound output garbles the pixels")


class Line(NamedTuple):
    """One line, without its comment. The first has the number 1."""

    file: Path
    number: int
    text: str

    def __str__(self) -> str:
        return f'"{self.text}" ({self.file.name}:{self.number})'


class Setting(NamedTuple):
    """A value, the words that give it, such as `spi=off`, and their line."""

    value: str
    words: str
    line: Line


class Overlay(NamedTuple):
    """A device tree overlay. A parameter that is only named has the value ""."""

    name: str
    parameters: dict[str, str]
    line: Line


class BootConfig:
    """What is in force on this model. `text` stands in for the file, but not for its includes."""

    def __init__(self, file: Path, model: str, text: str | None = None) -> None:
        self.settings: dict[str, Setting] = {}
        self.overlays: list[Overlay] = []
        self.scope: Overlay | None = None
        """The overlay that a dtparam line at the end would go to first."""
        lines = _lines(file, _read(file) if text is None else text, (), [])
        for line in _in_force(model, lines):
            key, _, value = line.text.partition("=")
            if key == "dtoverlay":
                self._load(value, line)
            elif key == "dtparam":
                for words in value.split(","):
                    self._set_parameter(words, line)
            elif key:
                self.settings[key] = Setting(value, line.text, line)

    def meets(self, need: Need) -> bool:
        setting = self.settings.get(need.key)
        return need.value == (setting.value if setting else "off")

    def lines_to_add(self, unmet: Iterable[Need]) -> list[str]:
        """Lines for the file's end, clear of the filter and the overlay that may be open there."""
        lines = [str(need) for need in unmet]
        # Only after an overlay: as the first of its kind, "dtoverlay=" would switch a HAT off.
        in_scope = self.scope and any(line.startswith("dtparam") for line in lines)
        return ["[all]", *(["dtoverlay="] if in_scope else []), *lines] if lines else []

    def _load(self, value: str, line: Line) -> None:
        name, *parameters = re.split("[,:]", value)
        given = dict(each.partition("=")[::2] for each in parameters)
        self.scope = Overlay(name, given, line) if name else None
        if self.scope:
            self.overlays.append(self.scope)

    def _set_parameter(self, words: str, line: Line) -> None:
        name, _, value = words.partition("=")
        if name in ("act_led_gpio", "pwr_led_gpio"):
            # They are the board's own, whatever overlay is open, and take a pin as an overlay does.
            self.overlays.append(Overlay(name, {name: value}, line))
        elif self.scope:
            self.scope.parameters[name] = value
            if self.scope.name.startswith(_HIDDEN_BY.get(name, ())):
                return
        state = "on" if value in _ON else "off"
        self.settings[f"dtparam={_ALIASES.get(name, name)}"] = Setting(state, words, line)


def _in_force(model: str, lines: Iterable[Line]) -> Iterator[Line]:
    """A model's filter replaces the last model's. Any other kind holds as well, until [all].

    Those, such as [none] or a serial number, are taken not to match.
    """
    right_model, other_filter = True, False
    for line in lines:
        if not (section := re.match(r"\[(.*)\]", line.text.lower())):
            if right_model and not other_filter:
                yield line
        elif section[1] == "all":
            right_model, other_filter = True, False
        elif re.match(r"(pi|cm)\d", section[1]):
            pattern = _MODEL_FILTERS.get(section[1])
            right_model = bool(pattern and re.match(f"Raspberry Pi {pattern}", model))
        else:
            other_filter = True


def _lines(file: Path, text: str, within: Sequence[Path], included: list[Path]) -> Iterator[Line]:
    """`within` are the files that led to this one, and `included` are all that were read so far."""
    for number, typed in enumerate(text.lstrip("\ufeff").split("\n"), 1):
        line = typed.partition("#")[0].strip()
        if not line.startswith("include "):
            yield Line(file, number, line)
        elif len(within) < _DEEPEST_INCLUDE and len(included) < _MOST_INCLUDES:
            other, chain = file.parent / line.split(None, 1)[1], (*within, file)
            if other not in chain:
                included.append(other)
                yield from _lines(other, _read(other), chain, included)


def _read(file: Path) -> str:
    """Nothing, for what cannot be read. A pipe or a device might never end."""
    with suppress(OSError, ValueError):
        if file.is_file():
            with file.open("rb") as opened:
                return opened.read(_MOST_BYTES).decode(errors="replace")
    return ""

"""config.txt, read as the Pi's firmware reads it for this model."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from pi_controller.settings import Settings
from pi_controller.settings.schema import SPI_PIN
from pi_controller.tools.doctor.computer import Computer
from pi_controller.tools.harness.findings import Finding, failed, passed, warning

_FILES = ("/boot/firmware/config.txt", "/boot/config.txt")
_SUBJECT = "boot settings"
_PWM_PINS, _PCM_PIN = (12, 13, 18, 19), 21
_DEEPEST_INCLUDE = 4
_ALIASES = {"dtparam=i2c": "dtparam=i2c_arm", "dtparam=i2c1": "dtparam=i2c_arm"}
_ON = ("", "on", "true", "yes", "y", "1")
_FILTERS = {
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


def check_boot(computer: Computer, settings: Settings) -> Iterator[Finding]:
    name = next((name for name in _FILES if computer.read(name) is not None), None)
    if name is None:
        yield failed(_SUBJECT, f"cannot read {_FILES[0]}", "use Raspberry Pi OS, Bookworm or later")
        return
    values = {"dtparam=spi": "off", "dtparam=audio": "off"} | _values(computer, computer.path(name))
    wanted = list(_wanted(computer, settings))
    for key, value, otherwise in wanted:
        if values.get(key) != value:
            fix = f'add the lines "[all]" and "{key}={value}" to the end of {name}, and reboot'
            yield failed(_SUBJECT, f"without {key}={value}, {otherwise}", fix)
    if all(values.get(key) == value for key, value, _ in wanted):
        lines = ", ".join(f"{key}={value}" for key, value, _ in wanted)
        yield passed(_SUBJECT, lines or "these parts need none")
    pin = settings.pins.pixels
    if settings.lights.fitted and computer.generation != 5 and pin != SPI_PIN:
        use_spi = f"move the pixels' wire to GPIO{SPI_PIN}, and set pins.pixels = {SPI_PIN}"
        if pin in (*_PWM_PINS, _PCM_PIN):
            yield warning("pins.pixels", f"GPIO{pin} needs root, which the service is not", use_spi)
        else:
            yield failed("pins.pixels", f"before the Pi 5, GPIO{pin} cannot drive pixels", use_spi)


def _wanted(computer: Computer, settings: Settings) -> Iterator[tuple[str, str, str]]:
    """Each key, its value, and what happens without it."""
    if settings.console.fitted and settings.console.display:
        yield "dtparam=i2c_arm", "on", "the display has no bus"
    pin = settings.pins.pixels if settings.lights.fitted else None
    white = "the pixels can lock to full white"
    if computer.generation == 5:
        if pin == SPI_PIN:
            yield "dtparam=spi", "off", "SPI holds the pixels' pin"
    elif pin == SPI_PIN:
        yield "dtparam=spi", "on", "the pixels get no data"
        yield "core_freq", "500" if computer.generation == 4 else "250", white
        if computer.generation == 4:
            yield "core_freq_min", "500", white
    elif pin in _PWM_PINS:
        yield "dtparam=audio", "off", "the sound output garbles the pixels"


def _values(computer: Computer, path: Path) -> dict[str, str]:
    """The last value of each key."""
    values = {}
    for line in _in_force(computer.model, _lines(computer, path, _DEEPEST_INCLUDE)):
        key, _, value = line.partition("=")
        if key == "dtparam":
            for name, _, state in (each.partition("=") for each in value.split(",")):
                key = f"dtparam={name}"
                values[_ALIASES.get(key, key)] = "on" if state in _ON else "off"
        else:
            values[key] = value
    return values


def _in_force(model: str, lines: Iterable[str]) -> Iterator[str]:
    """A model's filter replaces the last model's. Any other kind holds as well, until [all].

    Those, such as [none] or a serial number, are taken not to match.
    """
    right_model, other_filter = True, False
    for line in lines:
        if not (section := re.match(r"\[(.*)\]", line.lower())):
            if right_model and not other_filter:
                yield line
        elif section[1] == "all":
            right_model, other_filter = True, False
        elif re.match(r"(pi|cm)\d", section[1]):
            pattern = _FILTERS.get(section[1])
            right_model = bool(pattern and re.match(f"Raspberry Pi {pattern}", model))
        else:
            other_filter = True


def _lines(computer: Computer, path: Path, depth: int) -> Iterator[str]:
    for typed in (computer.read(path) or "").splitlines():
        line = typed.partition("#")[0].strip()
        if not line.startswith("include "):
            yield line
        elif depth:
            yield from _lines(computer, path.parent / line.split(None, 1)[1], depth - 1)

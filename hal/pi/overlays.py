"""Which of the header's pins each line of config.txt takes. The pins are in overlays.txt."""

import re
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from functools import lru_cache
from pathlib import Path

from hal.pi.boot_config import BootConfig, Line, Need

_TABLE = Path(__file__).with_suffix(".txt")
_OFF = ("off", "false", "no", "n", "0")


def taken_pins(config: BootConfig, needs: Collection[Need]) -> Iterator[tuple[Line, set[int]]]:
    """Each line that takes pins, apart from those that switch on a bus that we need."""
    ours = {need.key: need.value for need in needs}
    for key, setting in config.settings.items():
        if key not in ours and setting.value not in _OFF and (pins := _pins(key, {})):
            yield setting.line, pins
    for name, parameters, line in config.overlays:
        pins = _pins(name, parameters)
        if fnmatchcase(name, "spi0-?cs") and ours.get("dtparam=spi") == "on":
            # These put no device on the bus, so the pixels still have it to themselves.
            pins -= {9, 10, 11}
        if pins:
            yield line, pins


def _pins(name: str, parameters: dict[str, str]) -> set[int]:
    on = [key for key, value in parameters.items() if value not in _OFF]
    # Any overlay, in the table or not, names a pin with a parameter of this sort.
    chosen = {key: value for key, value in parameters.items() if re.search("(gpio|pin)$", key)}
    fixed: set[int] = set()
    for word in _row(name):
        key, equals, default = word.partition("=")
        switch, _, pins = word.rpartition("+")
        if equals:
            chosen[key] = parameters.get(key, default)
        elif not switch or switch in on:
            ends = [int(end) for end in pins.split("-")]
            fixed.update(range(ends[0], ends[-1] + 1))
    for key in on:
        if moved := re.fullmatch(r"pins_([0-9]{1,9})_([0-9]{1,9})", key):
            fixed = {int(moved[1]), int(moved[2])}
    return fixed | {int(pin) for pin in chosen.values() if re.fullmatch("[0-9]{1,9}", pin)}


@lru_cache
def _row(name: str) -> list[str]:
    for line in _TABLE.read_text(encoding="utf-8").splitlines():
        pins, _, patterns = line.partition("#")[0].partition(":")
        if any(fnmatchcase(name, pattern) for pattern in patterns.split()):
            return pins.split()
    return []

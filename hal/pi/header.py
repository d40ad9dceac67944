"""Which of the kernel's GPIO chips is the 40-pin header. Its number changes with the kernel."""

import re
import struct
from pathlib import Path
from typing import NamedTuple

PI_5_LABEL = "pinctrl-rp1"
_LABELS = (PI_5_LABEL, "pinctrl-bcm2711", "pinctrl-bcm2835")
HEADER_PLACES = (
    *(27, 28, 3, 5, 7, 29, 31, 26, 24, 21, 19, 23, 32, 33),
    *(8, 10, 36, 11, 12, 35, 38, 40, 15, 16, 18, 22, 37, 13),
)
"""Where GPIO0, 1, 2 and so on are among the 40 pins."""

# `struct gpiochip_info` and GPIO_GET_CHIPINFO_IOCTL, from linux/gpio.h.
_CHIP_INFO = struct.Struct("32s32sI")
_GET_CHIP_INFO = 0x8044B401


class HeaderChip(NamedTuple):
    """The header's chip: `path` is /dev/gpiochip and then `number`."""

    number: int
    path: Path
    label: str


def header_chip(devices: Path = Path("/dev")) -> HeaderChip:
    """Finds the chip by its label, or raises an `OSError` that gives the cause.

    That is a `PermissionError` if this user may not open it, and a `FileNotFoundError` otherwise.
    """
    chips, forbidden, others = [], [], []
    for number, path in _numbered_chips(devices):
        try:
            label = _label(path)
        except PermissionError:
            forbidden.append(path)
        except OSError as error:
            others.append(f"{path.name}: {error.strerror}")
        else:
            chips.append(HeaderChip(number, path, label))
            others.append(f"{path.name} is {label}")
    for label in _LABELS:
        for chip in chips:
            if chip.label == label:
                return chip
    if forbidden:
        raise PermissionError(f"this user may not open {forbidden[0]}: join the group gpio")
    found = ", ".join(others) or f"there is no {devices}/gpiochip*"
    raise FileNotFoundError(f"no GPIO chip is a Raspberry Pi's header ({found})")


def _numbered_chips(devices: Path) -> list[tuple[int, Path]]:
    """Links come last: Raspberry Pi OS makes gpiochip4 one, for programs that expect it."""
    names = (re.fullmatch(r"gpiochip([0-9]+)", path.name) for path in devices.glob("gpiochip*"))
    chips = [(int(name[1]), devices / name[0]) for name in names if name]
    return sorted(chips, key=lambda chip: (chip[1].is_symlink(), chip[0]))


def _label(path: Path) -> str:
    import fcntl  # Windows has none, and runs the simulator.

    # For writing too, as the pin libraries open it.
    with path.open("r+b", buffering=0) as chip:
        info = fcntl.ioctl(chip, _GET_CHIP_INFO, bytes(_CHIP_INFO.size))
    label: bytes = _CHIP_INFO.unpack(info)[1]
    return label.partition(b"\0")[0].decode(errors="replace")

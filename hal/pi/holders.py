"""Who holds each of the header's pins. Asking the kernel claims none of them."""

import re
import struct
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_HEADER_PINS = range(28)
# What lgpio and Blinka call the lines that they take for us.
_OUR_LABELS = ("lg", "adafruit_blinka")

# `struct gpio_v2_line_info`, GPIO_V2_GET_LINEINFO_IOCTL and GPIO_V2_LINE_FLAG_USED, from
# linux/gpio.h.
_LINE_INFO = struct.Struct("32s32sIIQ176x")
_GET_LINE_INFO = 0xC100B405
_USED = 1


class Holder(NamedTuple):
    """`label` is the holder's own name for the line. It is empty if a bus has the pin."""

    label: str
    program: str
    """Such as "gpioset, process 812". It is empty for a driver, or for another user's program."""

    @property
    def may_be_us(self) -> bool:
        return self.label in _OUR_LABELS

    def __str__(self) -> str:
        return self.program or (f'"{self.label}"' if self.label else "one of the kernel's buses")


def holders(chip: Path, processes: Path) -> dict[int, Holder]:
    """By GPIO number. `processes` is /proc."""
    labels = _labels(chip)
    programs = _programs(chip.resolve().name, processes)
    return {pin: Holder(label, programs.get(pin, "")) for pin, label in labels.items()}


def _labels(chip: Path) -> dict[int, str]:
    import fcntl  # Windows has none, and runs the simulator.

    labels = {}
    with chip.open("rb", buffering=0) as device:
        for pin in _HEADER_PINS:
            info = fcntl.ioctl(device, _GET_LINE_INFO, _LINE_INFO.pack(b"", b"", pin, 0, 0))
            _name, label, _pin, _attributes, flags = _LINE_INFO.unpack(info)
            if flags & _USED:
                labels[pin] = label.partition(b"\0")[0].decode(errors="replace")
    return labels


def _programs(chip: str, processes: Path) -> dict[int, str]:
    """The kernel lists a request's lines in the fdinfo of the program that made it."""
    programs = {}
    for process in processes.glob("[0-9]*"):
        with suppress(OSError):
            name = (process / "comm").read_text(errors="replace").strip()
            for descriptor in (process / "fdinfo").iterdir():
                with suppress(OSError):
                    info = descriptor.read_text(errors="replace")
                    if f"gpio-chip:\t{chip}\n" in info:
                        for pin in re.findall(r"gpio-line:\t([0-9]+)", info):
                            programs[int(pin)] = f"{name}, process {process.name}"
    return programs

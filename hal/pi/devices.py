"""The kernel's device for the pixels and for the display. The drivers and the doctor both ask."""

from __future__ import annotations

import os
from typing import NamedTuple

SPI_PIN = 10
PWM_PINS = (12, 13, 18, 19)
PCM_PIN = 21
I2C_PINS = (2, 3)
MAX_PIXELS = 1024

# On GPIO10 a frame must fit the SPI driver's buffer of 4,096 bytes.
_MAX_PIXELS_ON_SPI = 339


class Device(NamedTuple):
    """A file in /dev, the group that may use it, and what makes it appear."""

    path: str
    group: str
    remedy: str

    def open(self) -> int:
        """A descriptor, or an `OSError` with the cause and the next step."""
        try:
            return os.open(self.path, os.O_RDWR)
        except FileNotFoundError:
            raise OSError(f"{self.path} is missing: {self.remedy}") from None
        except PermissionError:
            cure = _USE_SPI if self.group == "root" else f"join the group {self.group}"
            raise OSError(f"this user may not open {self.path}: {cure}") from None


_USE_SPI = f"run as root, or move the pixels to GPIO{SPI_PIN}"
_SWITCH_ON = 'run "sudo raspi-config nonint do_{} 0", which sets "dtparam={}=on", and reboot'

SPI = Device("/dev/spidev0.0", "spi", _SWITCH_ON.format("spi", "spi"))
PIO = Device(
    "/dev/pio0",
    "gpio",
    'run "sudo apt update && sudo apt full-upgrade" and "sudo rpi-eeprom-update -a", and reboot',
)
MEMORY = Device("/dev/mem", "root", f"move the pixels to GPIO{SPI_PIN}")
I2C = Device("/dev/i2c-1", "i2c", _SWITCH_ON.format("i2c", "i2c_arm"))


def pixels_device(generation: int | None, pin: int) -> Device | None:
    """What makes the pixels' signal on this pin of this Pi, or None if nothing can."""
    if generation == 5:
        return PIO
    if pin == SPI_PIN:
        return SPI
    # rpi_ws281x programs the PWM or PCM unit and a DMA channel by their registers.
    return MEMORY if pin in (*PWM_PINS, PCM_PIN) else None


def most_pixels(pin: int) -> int:
    return _MAX_PIXELS_ON_SPI if pin == SPI_PIN else MAX_PIXELS

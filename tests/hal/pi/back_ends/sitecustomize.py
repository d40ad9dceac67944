"""Stands in for a Pi's devices and for Blinka's compiled back ends, with their sources' habits.

POSED_PI names a JSON file that describes the Pi. Each call that matters is a line in `calls`,
beside it.
"""

import errno
import fcntl
import json
import os
import signal
import struct
import sys
import time
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import MagicMock

from adafruit_platformdetect import Detector

PI = SimpleNamespace(**json.loads(Path(os.environ["POSED_PI"]).read_text()))
FIFO_SECONDS = 0.001
leds, channel, last_write, opened = {}, {}, [0.0], {}
real_open, real_write = os.open, os.write


def record(line):
    with Path(os.environ["POSED_PI"]).with_name("calls").open("a") as log:
        log.write(f"{line}\n")


def refuse(number):
    raise OSError(number, os.strerror(number))


def open_device(path, flags, *more, **named):
    if path not in ("/dev/spidev0.0", "/dev/pio0", "/dev/mem"):
        return real_open(path, flags, *more, **named)
    if PI.refusal:
        record("refused")
        refuse(PI.refusal)
    opened[path] = real_open(os.devnull, flags)
    return opened[path]


def ioctl(descriptor, request, argument):
    assert descriptor == opened["/dev/spidev0.0"]
    name, form = {0x40016B01: ("mode", "B"), 0x40046B04: ("hertz", "I")}[request]
    record(f"{name} {struct.unpack(form, argument)[0]}")


def write(descriptor, data):
    if descriptor == opened.get("/dev/spidev0.0"):
        if len(data) > 4096:
            refuse(errno.EMSGSIZE)
        record(f"SPI {data.hex()}")
    return real_write(descriptor, data)


def gpio_chip(path):
    def request_lines(config, consumer):
        (pin,) = config
        if pin in PI.held_by_spi:
            refuse(errno.EINVAL)
        record(f"claimed {pin} of {path}")
        return MagicMock(release=release)

    def release():
        record("released" if time.monotonic() > last_write[0] + FIFO_SECONDS else "cut short")

    info = SimpleNamespace(label=PI.chips[Path(path).name], num_lines=54)
    return MagicMock(get_info=lambda: info, request_lines=request_lines)


def led_set(_channel, number, colour):
    if PI.ws2811_status:  # It writes through a pointer that only a good start sets.
        os.kill(os.getpid(), signal.SIGKILL)
    leds[number] = colour.to_bytes(3)


def render(_strip):
    record(f"GPIO{channel['pin']} {b''.join(leds.values()).hex()}")
    return 0


def write_by_pio(gpio, buffer):
    """It returns while the last pixels are still in the FIFO."""
    record(f"GPIO{gpio._pin.id} {buffer.hex()}")
    last_write[0] = time.monotonic()


os.open, os.write, fcntl.ioctl = open_device, write, ioctl
sys.modules["gpiod"] = MagicMock(__version__="2.5.0", Chip=gpio_chip)
sys.modules["adafruit_raspberry_pi5_neopixel_write"] = MagicMock(neopixel_write=write_by_pio)
sys.modules["_rpi_ws281x"] = None
if PI.ws2811_status is not None:
    sys.modules["_rpi_ws281x"] = MagicMock(
        __spec__=ModuleSpec("_rpi_ws281x", None),
        WS2811_SUCCESS=0,
        WS2811_STRIP_RGB="RGB",
        ws2811_init=lambda _: PI.ws2811_status,
        ws2811_get_return_t_str=lambda _: "Hardware revision is not supported",
        ws2811_channel_t_gpionum_set=lambda _, pin: channel.update(pin=pin),
        ws2811_channel_t_gpionum_get=lambda _: channel["pin"],
        ws2811_channel_t_strip_type_get=lambda _: "RGB",
        ws2811_led_set=led_set,
        ws2811_render=render,
    )

# A type of board that no library knows.
CPUINFO = {"Hardware": "BCM2835", "Revision": "d04fe1"}
Detector.get_cpuinfo_field = lambda _, field: CPUINFO.get(field)

if "hal.pi.strip" in sys.orig_argv:
    from adafruit_blinka.microcontroller.generic_linux import raspberry_pi_pin

    raspberry_pi_pin._chip_paths = lambda: [Path(name) for name in PI.chips]

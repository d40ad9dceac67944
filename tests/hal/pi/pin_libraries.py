"""The three things that gpiozero can stand on here, behind one face for the tests.

Each has `drive(pin, level)`, `level(pin)`, and `waves`: each (hertz, duty in percent) that sounded.
"""

import sys
import time
from pathlib import Path
from types import SimpleNamespace

from gpiozero import Device
from gpiozero.pins.local import LocalPiFactory
from gpiozero.pins.mock import MockPWMPin

from hal.pi import gpio as gpio_module
from hal.pi.header import HeaderChip

_PI_4 = 0xC03114


class _Library:
    def __init__(self):
        self.waves = []
        self.wave = None
        self._levels = {}

    def level(self, pin):
        return self._levels[pin]

    def _sound(self, hertz, duty):
        wave = (hertz, round(duty)) if hertz and duty else None
        if wave and wave != self.wave:
            self.waves.append(wave)
        self.wave = wave

    def _install(self, monkeypatch, factory_module, **modules):
        for name, module in modules.items():
            monkeypatch.setitem(sys.modules, name, module)
        # gpiozero binds the library as it imports it, and shares pins between its factories.
        monkeypatch.setitem(sys.modules, factory_module, None)
        del sys.modules[factory_module]
        monkeypatch.setattr(LocalPiFactory, "_get_revision", lambda _: _PI_4)
        monkeypatch.setattr(LocalPiFactory, "pins", {})


class MockPins(_Library):
    name = "mock"

    def __init__(self, monkeypatch):
        super().__init__()
        for setter in ("_set_state", "_set_frequency"):
            monkeypatch.setattr(MockPWMPin, setter, self._recording(getattr(MockPWMPin, setter)))

    def drive(self, pin, level):
        pin = Device.pin_factory.pin(pin)
        (pin.drive_high if level else pin.drive_low)()

    def level(self, pin):
        return Device.pin_factory.pin(pin).state

    def _recording(self, setter):
        def record(pin, value):
            setter(pin, value)
            self._sound(pin.frequency, 100 * pin.state)

        return record


class FakeRpi(_Library):
    """fake-rpi, taught to keep state, and to refuse edges as RPi.GPIO does on Linux 6.6."""

    name = "rpigpio"

    def __init__(self, monkeypatch):
        super().__init__()
        import fake_rpi

        fake_rpi.toggle_print(False)
        self.has_registers = True
        self._directions = {}
        self._driven = set()
        self._gpio = gpio = type(fake_rpi.RPi.GPIO)()
        gpio.setup = self._setup
        gpio.output = self._set
        gpio.gpio_function = self._directions.__getitem__
        gpio.add_event_detect = self._detect
        gpio.PWM = self._pwm
        self._install(monkeypatch, "gpiozero.pins.rpigpio", RPi=SimpleNamespace(GPIO=gpio))

    def drive(self, pin, level):
        self._driven.add(pin)
        self._set(pin, level)

    def _set(self, pin, level):
        self._levels[pin] = level
        self._gpio.set_input(pin, int(level))

    def _setup(self, pin, direction, pull=None, initial=0):
        if not self.has_registers:
            raise RuntimeError("No access to /dev/mem.  Try running as root!")
        self._directions[pin] = direction
        if pin not in self._driven:
            self._set(pin, initial if direction == self._gpio.OUT else pull == self._gpio.PUD_UP)

    def _detect(self, pin, edge, callback, bouncetime):
        raise RuntimeError("Failed to add edge detection")

    def _pwm(self, pin, hertz):
        now = {"hertz": hertz, "duty": 0}

        def change(**values):
            now.update(values)
            self._sound(**now)

        return SimpleNamespace(
            start=lambda duty: change(duty=duty),
            stop=lambda: change(duty=0),
            ChangeDutyCycle=lambda duty: change(duty=duty),
            ChangeFrequency=lambda hertz: change(hertz=hertz),
        )


class Lgpio(_Library):
    """The calls that gpiozero makes of lgpio, with the limits that lgpio's source sets."""

    name = "lgpio"
    error = RuntimeError
    RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3
    SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE = 32, 64, 128
    _OUTPUT = 2
    max_hertz = 10_000

    def __init__(self, monkeypatch):
        super().__init__()
        self.callbacks = {}
        self.busy = set()
        self.busy_for_edges = set()
        self.header = HeaderChip(0, Path("/dev/gpiochip0"), "pinctrl-bcm2711")
        self.hertz = 0
        monkeypatch.setattr(gpio_module, "header_chip", lambda: self.header)
        self._modes = {}
        self._driven = set()
        self._install(monkeypatch, "gpiozero.pins.lgpio", lgpio=self)

    def drive(self, pin, level, at=None):
        self.set_level(pin, level)
        self.deliver(pin, level, at)

    def set_level(self, pin, level):
        self._driven.add(pin)
        self._levels[pin] = level

    def deliver(self, pin, level, at=None):
        """What the library's thread does, some time after the level has changed."""
        if pin in self.callbacks:
            self.callbacks[pin](0, pin, level, round((at or time.monotonic()) * 1e9))

    def gpiochip_open(self, chip):
        if chip != self.header.number:
            raise self.error("can not open gpiochip")
        return 1

    def gpiochip_close(self, handle):
        pass

    def gpio_free(self, handle, pin):
        del self._modes[pin]

    def gpio_claim_input(self, handle, pin, flags=0):
        if pin in self.busy:
            raise self.error("GPIO busy")
        self._modes[pin] = flags
        if pin not in self._driven:
            self._levels[pin] = int(flags == self.SET_PULL_UP)

    def gpio_claim_alert(self, handle, pin, edges, flags):
        assert edges == self.BOTH_EDGES
        if pin in self.busy_for_edges:
            self.busy.add(pin)
        self.gpio_claim_input(handle, pin, flags)

    def gpio_claim_output(self, handle, pin):
        self._modes[pin] = self._OUTPUT

    def gpio_get_mode(self, handle, pin):
        return self._modes[pin]

    def gpio_read(self, handle, pin):
        return self._levels[pin]

    def gpio_write(self, handle, pin, level):
        self._levels[pin] = level

    def callback(self, handle, pin, edges, function):
        self.callbacks[pin] = function
        return SimpleNamespace(cancel=lambda: self.callbacks.pop(pin))

    def tx_pwm(self, handle, pin, hertz, duty):
        if hertz > self.max_hertz:
            raise self.error("bad PWM frequency")
        # A wave that is stopped leaves the pin where it was, which may be high.
        self._levels[pin] = int(bool(duty) or not hertz)
        self.hertz = hertz
        self._sound(hertz, duty)

"""The same small machine twice: simulated, and on the Pi's drivers with their real libraries."""

from gpiozero import Device

from hal.pi.display import SegmentDisplay
from hal.pi.gpio import Gpio
from hal.pi.piezo import PwmPiezo
from hal.pi.pixels import NeoPixels
from hal.pi.real_clock import RealClock
from hal.pi.serial_board import SerialBoard
from hal.pi.switches import Buttons, PinBoard
from hal.ports import BUTTONS, Hardware
from hal.sim import Machine, Parts, VirtualClock
from tests.hal.pi.pin_libraries import MockPins
from tests.rig.pico import Pico
from tests.rig.running import PATIENCE
from tests.rig.taps import Ht16k33, Strip, tapping

PIXELS = 4
MILLIAMPS = 100
_CHANNELS = 12
_CHIPS = 2
_FIRST_SENSOR_PIN = 4
_FIRST_BUTTON_PIN = 14
_PIEZO_PIN = 27


class _Bench:
    def __init__(self, clock):
        self.clock = clock
        self.events = []
        self._started = []

    def start(self, name, pico=True):
        """Starts one part, and returns its port."""
        part = getattr(self._hardware(pico), name)
        self._started.append(part)
        part.start(self.events.extend)
        assert self.events == [], "no event comes from inside the call that caused it"
        return part

    def wait_for(self, condition):
        end = self.clock.now() + PATIENCE
        while not condition():
            assert self.clock.now() < end, f"only this came: {self.events}"
            self.clock.run_for(0.005)

    def next(self, kind):
        """The next event of this kind. Those before it are dropped."""
        self.wait_for(lambda: any(isinstance(event, kind) for event in self.events))
        while not isinstance(event := self.events.pop(0), kind):
            pass
        return event

    def close(self):
        for part in self._started:
            part.close()


class SimulatedBench(_Bench):
    def __init__(self):
        super().__init__(VirtualClock())

    def _hardware(self, pico):
        parts = Parts(_CHANNELS, _CHIPS, PIXELS, latching=False, pico=pico, max_milliamps=MILLIAMPS)
        self._machine = Machine(self.clock, parts)
        return self._machine.boot()

    def sensor(self, channel, down):
        (self._machine.press if down else self._machine.release)(channel)

    def button(self, button, down):
        (self._machine.hold_button if down else self._machine.release_button)(button)

    def lead(self, connected):
        (self._machine.mend if connected else self._machine.fault)("unplug")

    def display_lead(self, connected):
        (self._machine.mend if connected else self._machine.fault)("display")

    def wait_for_the_piezo(self, piezo):
        pass

    frame = property(lambda self: self._machine.frame)
    text = property(lambda self: self._machine.text)
    pulses = property(lambda self: self._machine.coil.pulses)
    first_note = property(lambda self: self._machine.tune.notes[0][0])


class PiBench(_Bench):
    def __init__(self, folder, monkeypatch, tool):
        super().__init__(RealClock())
        for name, value in tapping(folder).items():
            monkeypatch.setenv(name, value)
        monkeypatch.setattr(Device, "pin_factory", None)
        self._folder, self._tool = folder, tool
        self._pins = MockPins(monkeypatch)
        self._strip = Strip(folder)
        self._chip = Ht16k33()
        self._pico = None

    def start(self, name, pico=True):
        if name == "board" and pico:
            self._pico = Pico(self._tool("micropython"), self._folder, _CHIPS)
            self._pico.plug()
        return super().start(name, pico)

    def _hardware(self, pico):
        loop, gpio = self.clock, Gpio("mock")
        if self._pico:
            board = SerialBoard(loop, str(self._pico.port), _CHIPS, active_low=True)
        else:
            pins = range(_FIRST_SENSOR_PIN, _FIRST_SENSOR_PIN + _CHANNELS)
            board = PinBoard(loop, gpio, pins, active_low=True)
        return Hardware(
            loop,
            board,
            Buttons(loop, gpio, {name: pin for pin, name in enumerate(BUTTONS, _FIRST_BUTTON_PIN)}),
            NeoPixels(loop, None, PIXELS, "GRB", MILLIAMPS),
            SegmentDisplay(loop, 0x70, lambda: self._chip),
            PwmPiezo(loop, gpio, _PIEZO_PIN),
        )

    def sensor(self, channel, down):
        if self._pico:
            (self._pico.press if down else self._pico.release)(channel)
        else:
            self._pins.drive(_FIRST_SENSOR_PIN + channel, not down)

    def button(self, button, down):
        self._pins.drive(_FIRST_BUTTON_PIN + BUTTONS.index(button), not down)

    def lead(self, connected):
        (self._pico.plug if connected else self._pico.unplug)()

    def display_lead(self, connected):
        self._chip.plug()
        self._chip.connected = connected

    def wait_for_the_piezo(self, piezo):
        self.wait_for(lambda: piezo._pin is not None)

    def close(self):
        super().close()
        self.clock.close()
        if self._pico:
            self._pico.unplug()

    frame = property(lambda self: self._strip.frame)
    text = property(lambda self: self._chip.text.lstrip())
    pulses = property(lambda self: len(self._pico.pulses))
    first_note = property(lambda self: self._pins.waves[-1][0])

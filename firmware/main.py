"""The RP2040's pins, watchdog and main loop. It runs only in MicroPython."""

# MicroPython's modules are not installed here, and PIO's instructions exist only inside `asm_pio`.
# mypy: disable-error-code="import-not-found, attr-defined, name-defined, untyped-decorator, misc"
# ruff: noqa: F821

import gc
import time

import machine
import micropython
import rp2

from firmware import limits, pins, protocol, ticks
from firmware.logic import Logic
from firmware.usb import Usb

_CTRL_C = 3
_WATCHDOG_CONTROL = 0x4005_8000
_WATCHDOG_ENABLE = 1 << 30
_PIO_HERTZ = 10_000
# Collecting this often takes under 3 ms. Left alone, MicroPython fills its heap and then takes 8.
_MESSAGES_A_COLLECTION = 24
# A lull this long has no report in flight, so no work piles up behind the collection.
_COLLECTION_LULL_MS = protocol.RESEND_MS + 1


@rp2.asm_pio(set_init=rp2.PIO.OUT_LOW, out_shiftdir=rp2.PIO.SHIFT_RIGHT)
def _one_pulse() -> None:
    """Holds the pin high for x + 1 ms and one cycle, whatever becomes of the processor."""
    pull(block)
    out(x, 8)
    set(pins, 1)  # type: ignore[call-overload]
    label("high")
    jmp(x_dec, "high")[9]
    set(pins, 0)  # type: ignore[call-overload]


def main() -> None:
    """Returns when the Pi asks for the REPL. After an exception, the watchdog restarts the Pico."""
    coil = machine.Pin(pins.COIL, machine.Pin.OUT, value=0)
    pulser = rp2.StateMachine(0, _one_pulse, freq=_PIO_HERTZ, set_base=coil)
    micropython.kbd_intr(-1)
    try:
        pulser.active(1)
        _run(Logic(_now(), lambda milliseconds: pulser.put(milliseconds - 1)))
        # MicroPython has no call that stops the watchdog.
        machine.mem32[_WATCHDOG_CONTROL] &= ~_WATCHDOG_ENABLE
    finally:
        machine.Pin(pins.COIL, machine.Pin.OUT, value=0)
        pulser.active(0)
        micropython.kbd_intr(_CTRL_C)


class _Chain:
    def __init__(self) -> None:
        self._load = machine.Pin(pins.LOAD, machine.Pin.OUT, value=1)
        # Mode 2 samples on the falling edge, half a clock away from the 74HC165's shift.
        self._spi = machine.SPI(
            pins.SPI_BUS,
            baudrate=pins.SPI_HERTZ,
            polarity=1,
            phase=0,
            sck=machine.Pin(pins.CLOCK),
            mosi=machine.Pin(pins.SPARE_TRANSMIT),
            miso=machine.Pin(pins.DATA),
        )
        self.sample = bytearray(1)
        self._before = bytearray(1)

    def scan(self, chips: int) -> bool:
        """Reads a new `sample`. Returns whether it differs from the one before."""
        self.sample, self._before = self._before, self.sample
        if chips and chips != len(self.sample):
            self.sample = bytearray(chips)
        self._load.value(0)
        self._load.value(1)
        self._spi.readinto(self.sample)
        return self.sample != self._before


def _run(logic: Logic) -> None:
    """Scans every millisecond. Steps that would do nothing give way to USB and the collector."""
    usb, chain = Usb(), _Chain()
    watchdog = machine.WDT(timeout=limits.WATCHDOG_MS)
    scanned_at = stepped_at = -1
    lull = 0
    messages = _MESSAGES_A_COLLECTION
    while not logic.leaving:
        now = _now()
        if now == scanned_at:
            if received := usb.take_turn():
                logic.receive(received)
                lull = 0
                messages += 1
            continue
        scanned_at = now
        try:
            spare = 0 if chain.scan(logic.chips) else lull - ticks.elapsed(now, stepped_at)
        except OSError:
            # Newer MicroPython raises it if a long read loses a byte. No marker makes a bad scan.
            chain.sample[-1] = spare = 0
        if spare <= 0:
            stepped_at, lull = now, 0
            if frame := logic.step(now, chain.sample, usb.sending):
                usb.send(frame, logic.fits_buffer())
                messages += 1
            elif not usb.sending:
                lull = logic.quiet_for()
        elif spare >= _COLLECTION_LULL_MS and messages >= _MESSAGES_A_COLLECTION:
            gc.collect()
            messages = 0
        watchdog.feed()


def _now() -> int:
    now: int = time.ticks_ms()
    return now & ticks.MASK

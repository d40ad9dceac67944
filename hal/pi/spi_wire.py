"""The WS2812's signal, made by the kernel's SPI driver on GPIO10 of a Pi 3, 4 or Zero 2.

It asks for no GPIO line, which newer kernels refuse while SPI holds the pin, and it needs no list
of board revisions.
"""

import errno
import os
import struct
import time

from hal.pi.devices import SPI

# Four SPI bits make one of the pixels': 1000 is a zero and 1100 a one. So every byte ends low, and
# a pause between bytes stretches no pulse.
# The driver divides the core's clock by an even number, rounding up. Both 250 and 500 MHz then
# give 3.049 MHz, and pulses of 328 and 656 ns. A WS2812B wants 220 to 380, and 580 to 1,000.
_HERTZ = 3_050_000
_QUARTERS = [
    bytes(0x88 | (value >> shift & 2) << 5 | (value >> shift & 1) << 2 for value in range(256))
    for shift in (6, 4, 2, 0)
]
# The line can be high as a transfer starts, which would stretch the first pulse.
_LEAD_BYTES = 4
# Shorter transfers are fed by interrupts and not by DMA, and a late one would end the frame.
_LEAST_DMA_BYTES = 96
_LATCH_SECONDS = 0.0003

# SPI_IOC_WR_MODE and SPI_IOC_WR_MAX_SPEED_HZ, from linux/spi/spidev.h.
_SET_MODE, _SET_HERTZ = 0x40016B01, 0x40046B04


def encode(colours: bytes | bytearray) -> bytearray:
    """One transfer: 12 bytes a pixel, so that 341 fit in spidev's buffer of 4,096."""
    end = _LEAD_BYTES + 4 * len(colours)
    signal = bytearray(max(end, _LEAST_DMA_BYTES))
    for place, table in enumerate(_QUARTERS, _LEAD_BYTES):
        signal[place:end:4] = colours.translate(table)
    return signal


class SpiWire:
    """The open SPI device."""

    def __init__(self) -> None:
        import fcntl  # Windows has none, and runs the simulator.

        self._descriptor = SPI.open()
        fcntl.ioctl(self._descriptor, _SET_MODE, bytes(1))
        fcntl.ioctl(self._descriptor, _SET_HERTZ, struct.pack("I", _HERTZ))

    def send(self, colours: bytes | bytearray) -> None:
        """Returns when the pixels have latched the frame."""
        signal = encode(colours)
        try:
            os.write(self._descriptor, signal)
        except OSError as error:
            cure = f": add spidev.bufsiz={2 * len(signal)} to cmdline.txt"
            cause = f"{error.strerror}{cure if error.errno == errno.EMSGSIZE else ''}"
            raise OSError(f"{SPI.path}: {cause}") from None
        time.sleep(_LATCH_SECONDS)

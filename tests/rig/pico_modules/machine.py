"""Stands in for the RP2040 in MicroPython's unix port. The file `chain` holds the inputs."""

import select
import sys

mem32 = {0x4005_8000: 0}


class Pin:
    OUT = 1

    def __init__(self, number, mode=None, value=None):
        self.number = number

    def value(self, level):
        pass


class SPI:
    def __init__(self, bus, **wiring):
        self._chain = open("chain", "rb")  # noqa: PTH123, SIM115

    def readinto(self, sample):
        self._chain.seek(0)
        self._chain.readinto(sample)
        if self._chain.read(1) == b"!":
            # Every sensor seems pressed, under a good marker.
            sample[:-1] = bytes(len(sample) - 1)
            raise OSError(5)


class WDT:
    """It never fires: a busy computer can stall a process for longer than the real one allows."""

    def __init__(self, timeout):
        self._lead = select.poll()
        self._lead.register(sys.stdin, select.POLLHUP)

    def feed(self):
        # A test that is killed must not leave its Pico running.
        if self._lead.poll(0):
            sys.exit()

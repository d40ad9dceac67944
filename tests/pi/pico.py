"""Runs in the guest: the firmware's logic, as a USB gadget with a Pico's id, and its pellets.

Each line of the pipe /run/pico is `plug`, `unplug`, or `lift` or `press` and a mask of channels.
/run/pellets has the mask of those that are down, which starts as $PELLETS.
"""

import asyncio
import os
import subprocess
import tty
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

from hal.sim.pico import Pico, scan_of


class Board:
    def __init__(self, loop, chips):
        self._loop = loop
        self._chips = chips
        self._pico = self._port = None
        self._set(int(os.environ["PELLETS"]))

    def plug(self):
        subprocess.run(["modprobe", "g_serial", "idVendor=0x2e8a", "idProduct=0x0005"], check=True)
        self._port = os.open("/dev/ttyGS0", os.O_RDWR | os.O_NONBLOCK | os.O_NOCTTY)
        tty.setraw(self._port)
        clock = SimpleNamespace(now=self._loop.time, call_at=self._loop.call_at)
        self._pico = Pico(clock, self._scan, self._fire, self._send)
        self._loop.add_reader(self._port, self._receive)

    def unplug(self):
        self._pico.switch_off()
        self._loop.remove_reader(self._port)
        os.close(self._port)
        subprocess.run(["rmmod", "g_serial"], check=True)

    def press(self, mask):
        self._set(self._down | int(mask))

    def lift(self, mask=-1):
        self._set(self._down & ~int(mask))

    def _set(self, down):
        self._down = down
        Path("/run/pellets").write_text(str(down))
        if self._pico:
            self._pico.inputs_changed()

    def _scan(self):
        return scan_of(self._down, self._chips, active_low=True)

    def _fire(self, milliseconds):
        Path("/sys/kernel/debug/bench/pulses").write_text(f"{milliseconds}\n")
        self._loop.call_later(milliseconds / 2000, self.lift)

    def _receive(self):
        self._pico.receive(os.read(self._port, 4096))

    def _send(self, data):
        with suppress(BlockingIOError):
            os.write(self._port, data)


def main():
    loop = asyncio.new_event_loop()
    board = Board(loop, int(os.environ["CHIPS"]))
    os.mkfifo("/run/pico")
    pipe = os.open("/run/pico", os.O_RDWR)

    def obey():
        for line in os.read(pipe, 65536).decode().splitlines():
            verb, *arguments = line.split()
            getattr(board, verb)(*arguments)

    loop.add_reader(pipe, obey)
    board.plug()
    loop.run_forever()


if __name__ == "__main__":
    main()

"""`whacky run`, with stamps where bytes come from the Pico and where frames go to the strip.

It takes one word a line on standard input, and answers on standard output through `marshal`.
"""

import marshal
import os
import sys
from time import monotonic_ns, thread_time

from hal.link import Link
from hal.pi import serial_board
from hal.pi.pixels import NeoPixels
from pi_controller.cli import main
from pi_controller.commands import Tap
from pi_controller.core.controller import Controller
from pi_controller.games.whacky import throwing

# A Pico has at most three full reports of 16 presses in flight, so no read is larger.
serial_board._READ_BYTES = 3 * 79

reads, frames, sent, shown = [], [], [], []
profiler = None
received, show, send, read_answer, create = (
    Link.received,
    NeoPixels.show,
    NeoPixels._send,
    NeoPixels._read_answer,
    Controller.__init__,
)


def stamped_received(link, data):
    reads.append((monotonic_ns(), data))
    if profiler:
        profiler.runcall(received, link, data)
    else:
        received(link, data)


def stamped_show(pixels, frame):
    frames.append((monotonic_ns(), frame))
    show(pixels, frame)


def stamped_send(pixels, *arguments):
    sent.append(monotonic_ns())
    send(pixels, *arguments)


def stamped_read_answer(pixels):
    shown.append(monotonic_ns())
    read_answer(pixels)


def create_and_listen(controller, settings, layout, hardware, *rest):
    create(controller, settings, layout, hardware, *rest)
    hardware.clock.add_reader(0, lambda: answer(controller, hardware))


def answer(controller, hardware):
    global profiler
    reply = None
    match os.read(0, 64).strip():
        case b"stamps":
            reply = {"reads": reads[:], "frames": frames[:], "sent": sent[:], "shown": shown[:]}
            for stamps in (reads, frames, sent, shown):
                stamps.clear()
        case b"status":
            reply = describe(controller, hardware)
        case b"hold-roll" | b"release-roll" as word:
            pin = sys.modules["gpiozero"].Device.pin_factory.pin(controller.settings.pins.roll)
            (pin.drive_low if word == b"hold-roll" else pin.drive_high)()
        case b"hurry-the-dice":
            # A throw would take seconds. The waits are only numbers, so a press does the same work.
            throwing.TUMBLE_S = throwing._AFTER_THROW_S = throwing._AFTER_PRESS_S = 0.001
        case b"tap-roll":
            controller.command(Tap("roll"))
        case b"profile":
            from cProfile import Profile

            # On the wall clock, a write would be charged for the process that it wakes.
            profiler = Profile(thread_time)
        case b"end-profile":
            profiler.create_stats()
            reply, profiler = profiler.stats, None
        case _:
            raise SystemExit("The benchmark has gone.")
    marshal.dump(reply, sys.stdout.buffer)
    sys.stdout.buffer.flush()


def describe(controller, hardware):
    status, strip = controller.status(), hardware.pixels._process
    return {
        "stage": status.stage,
        "pellets": len(status.pellets),
        "wits_steps": status.report["steps_left"] if status.report.get("mover") == "wit" else 0,
        "tumbling": bool(status.view.ring and status.view.ring.tumbling),
        "accepts_roll": controller.accepts_roll(),
        "faults": [repr(fault) for fault in status.faults],
        "strip": strip and strip.pid,
    }


if __name__ == "__main__":
    Link.received, Controller.__init__ = stamped_received, create_and_listen
    NeoPixels.show, NeoPixels._send = stamped_show, stamped_send
    NeoPixels._read_answer = stamped_read_answer
    sys.exit(main(["run", *sys.argv[1:]]))

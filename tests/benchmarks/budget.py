"""The time from a sensor's output to the last pixel's latch, part by part."""

from tests.benchmarks.figures import PIXELS

_IDLE_LIMIT_MS = 16.7
_IN_FLIGHT_LIMIT_MS = 33.0

# The limit that "make test-chip" holds the firmware to.
_FIRMWARE_MS = 6.0
_USB_MS = 1.0
# On SPI: 96 bits a pixel and 32 before them, at 3.049 MHz, and then the wait for the latch.
_WIRE_MS = (96 * PIXELS + 32) / 3049 + 0.3


def print_budget(ours):
    controller_ms, strip_ms = ours["from_pipe_p99"] / 1e3, ours["strip_p99"] / 1e3
    idle = [
        ("Pico: scan, debounce and report", _FIRMWARE_MS, "the limit tested on an emulated chip"),
        ("USB: one frame", _USB_MS, "calculated"),
        ("Serial port to frame handed over", controller_ms, "measured, 99th percentile"),
        ("Strip's process, there and back", strip_ms, "measured, 99th percentile"),
        (f"{PIXELS} pixels on the wire, and the latch", _WIRE_MS, "calculated"),
    ]
    in_flight = [
        ("The frame before: strip's process", strip_ms, "measured, 99th percentile"),
        ("The frame before: wire and latch", _WIRE_MS, "calculated"),
    ]
    print("\nFrom a sensor's output to the last pixel latched, without the sensor's own delay")
    total = 0.0
    for parts, title, limit in (
        (idle, "With the strip idle", _IDLE_LIMIT_MS),
        (in_flight, "With a frame in flight", _IN_FLIGHT_LIMIT_MS),
    ):
        for name, milliseconds, source in parts:
            print(f"  {name:40}{milliseconds:6.2f} ms  {source}")
            total += milliseconds
        print(f"{title:42}{total:6.2f} ms  at most {limit}: {verdict(total <= limit)}")


def verdict(met):
    return "met" if met else "MISSED"

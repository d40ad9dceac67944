"""The harnesses, as WireViz documents. Every pin comes from the settings or the firmware."""

from collections.abc import Mapping, Sequence
from typing import Any

from hal import coil_driver
from hal.ports import PANEL_BUTTONS, PLAYER_BUTTONS
from pi_controller.board.layout import load_layout
from pi_controller.layout import FIRST_LAMP, FIRST_LIFE
from pi_controller.settings import Settings
from pi_controller.tools.wiring import parts, power
from pi_controller.tools.wiring.pins import Pin, pi_pins, pico_pins

# The boxes are sized for a wide font, so that the text fits in whichever font a reader has.
WIDE_FONT = "DejaVu Sans"

_End = tuple[str, str]
_SIGNALS = ("YE", "GN", "BU", "VT", "BN", "GY", "OG", "PK")
_COLOURS = dict(zip(PLAYER_BUTTONS, ("RD", "YE", "BU", "GN", "VT", "OG"), strict=True))
_COLOURS |= {"3v3": "WH", "ground": "BK", "button ground": "BK"}


class _Harness:
    def __init__(self) -> None:
        self.document: dict[str, Any] = {"connectors": {}, "cables": {}, "connections": []}
        self.document["options"] = {"fontname": WIDE_FONT}

    def part(self, name: str, kind: str, *pins: str) -> None:
        self.document["connectors"][name] = {
            "type": kind,
            "pins": list(pins),
            "show_pincount": False,
        }

    def header(self, name: str, pins: Mapping[str, Pin], *uses: str) -> None:
        self.part(name, "header", *(str(pins[use]) for use in uses))

    def lead(self, name: str, size: str, wires: Sequence[tuple[_End, str, _End]]) -> None:
        """Each wire is where it starts, its colour and where it ends."""
        colours = [colour for _, colour, _ in wires]
        self.document["cables"][name] = {"type": size, "colors": colours, "show_wirecount": False}
        for number, (start, _, end) in enumerate(wires, 1):
            row = [{start[0]: [start[1]]}, {name: [number]}, {end[0]: [end[1]]}]
            self.document["connections"].append(row)

    def fan(
        self,
        name: str,
        size: str,
        header: str,
        pins: Mapping[str, Pin],
        part: str,
        ends: Mapping[str, str],
    ) -> None:
        """A lead from a header. `ends` has, for the use of each pin, its end on `part`."""
        spare = iter(_SIGNALS)
        wires = [
            ((header, str(pins[use])), _COLOURS.get(use) or next(spare), (part, end))
            for use, end in ends.items()
        ]
        self.lead(name, size, wires)


def first_evening(settings: Settings) -> dict[str, Any]:
    harness, pins, layout = _Harness(), pi_pins(settings), load_layout(settings)
    outs = {f"sensor {n}": f"OUT at {layout.maze.label(at)}" for at, n in layout.channels.items()}
    ends = {"3v3": "every VCC", **outs, "ground": "every GND"}
    harness.header("Pi", pins, *ends, "pixels")
    kind = "each: 100 nF from VCC to GND,\nand 10 kΩ from OUT to VCC"
    harness.part("Switches", kind, *ends.values())
    harness.fan("Sensor wires", "jumpers", "Pi", pins, "Switches", ends)
    _shifter(harness, settings)
    harness.part("Strip", f"{layout.pixel_count} pixels", "DIN", "5V", "GND")
    _pixel_lead(harness, "Strip lead", "22 AWG", "Shifter", "Strip")
    return harness.document


def _shifter(harness: _Harness, settings: Settings) -> None:
    pins, budget = pi_pins(settings), power.pixel_power(settings, load_layout(settings))
    kind = f"74AHCT125, {budget.fuse_amps:g} A fuse, 1,000 µF\nand the star ground"
    harness.part("Shifter", kind, "data in", "5V in", "DOUT", "5V", "GND")
    data = (("Pi", str(pins["pixels"])), "GN", ("Shifter", "data in"))
    ground = (("Pi", str(pins["ground"])), "BK", ("Shifter", "GND"))
    harness.lead("Pixel data", "under 15 cm", [data, ground])
    harness.part("Supply", f"5 V, {budget.supply_amps:g} A", "5V", "GND")
    supply = [(("Supply", "5V"), "RD", ("Shifter", "5V in"))]
    supply.append((("Supply", "GND"), "BK", ("Shifter", "GND")))
    harness.lead("5 V lead", budget.wire, supply)


def _pixel_lead(harness: _Harness, name: str, size: str, start: str, end: str) -> None:
    cores = (("DOUT", "GN", "DIN"), ("5V", "RD", "5V"), ("GND", "BK", "GND"))
    harness.lead(name, size, [((start, a), colour, (end, b)) for a, colour, b in cores])


def console_controls(settings: Settings) -> dict[str, Any]:
    harness, pins = _Harness(), pi_pins(settings)

    def lead(group: str, name: str, kind: str, ends: Mapping[str, str]) -> None:
        ends = {**ends, "button ground": "GND"}
        harness.header(f"Pi ({group})", pins, *ends)
        harness.part(name, kind, *ends.values())
        harness.fan(f"Lead ({group})", "24 AWG", f"Pi ({group})", pins, name, ends)

    lead("I2C", "Display", "HT16K33", {"3v3": "VCC and Vi2c", "sda": "SDA", "scl": "SCL"})
    switches = {use: pins[use].goes_to for use in PANEL_BUTTONS}
    lead("controls", "Switches", "each closes to GND", switches)
    lead("sound", "Piezo", "with 330 Ω in series", {"piezo": "+"})
    players = {"3v3": "3V3"} | {use: use for use in PLAYER_BUTTONS}
    lead("players", "Inputs", "see the player's schematic", players)
    return harness.document


def console_pixels(settings: Settings) -> dict[str, Any]:
    harness = _Harness()
    harness.header("Pi", pi_pins(settings), "pixels", "ground")
    _shifter(harness, settings)
    order = f"then the lives, {FIRST_LIFE} to {FIRST_LAMP - 1}, then the lamps:"
    kind = f"the ring, 0 to {FIRST_LIFE - 1},\n{order}\n{', '.join(PLAYER_BUTTONS)}"
    harness.part("Pixels", kind, "DIN", "5V", "GND")
    wire = power.pixel_power(settings, load_layout(settings)).wire
    _pixel_lead(harness, "Pixel lead", wire, "Shifter", "Pixels")
    return harness.document


def board(settings: Settings) -> dict[str, Any]:
    harness, pins, layout = _Harness(), pico_pins(settings), load_layout(settings)
    budget = power.pixel_power(settings, layout)
    ends = ("USB", "star (Pico)", "5V (regulator)", "star (regulator)", "DOUT", "5V", "GND")
    harness.part("Console", "each 5V has its fuse;\nDOUT is the last lamp's", *ends)
    signals = {"3v3": "3V3", "clock": "CLOCK", "load": "LOAD", "data": "DATA", "ground": "GND"}
    harness.part("Pico", "header", "USB", *(str(pins[use]) for use in signals))
    harness.lead("USB lead", "with data wires", [(("Console", "USB"), "GY", ("Pico", "USB"))])
    ground = (("Console", "star (Pico)"), "BK", ("Pico", str(pins["ground"])))
    harness.lead("Ground wire", budget.wire, [ground])
    kind = f"the first buffer, then\nchips 0 to {layout.chips - 1}"
    harness.part("Chain", kind, *signals.values(), "VS")
    harness.fan("Chain lead", "under 20 cm", "Pico", pins, "Chain", signals)
    harness.part("Regulator", "if none is listed,\njoin VS to 3V3", "IN", "GND", "OUT")
    supply = [(("Console", "5V (regulator)"), "RD", ("Regulator", "IN"))]
    supply.append((("Console", "star (regulator)"), "BK", ("Regulator", "GND")))
    harness.lead("Regulator lead", "22 AWG", supply)
    output = [(("Regulator", "GND"), "BK", ("Chain", "GND"))]
    output.append((("Regulator", "OUT"), "PK", ("Chain", "VS")))
    harness.lead("VS lead", "22 AWG", output)
    feeds = ", ".join(map(str, budget.feeds[1:]))
    harness.part("Pixels", f"5V and GND go in at\npixel {feeds}", "DIN", "5V", "GND")
    _pixel_lead(harness, "Pixel lead", budget.wire, "Console", "Pixels")
    return harness.document


def solenoid(settings: Settings) -> dict[str, Any]:
    harness, pins, volts = _Harness(), pico_pins(settings), f"{coil_driver.COIL_VOLTS}V"
    logic = {"3v3": "3V3", "coil": "input", "ground": "GND"}
    harness.header("Pico", pins, *logic)
    harness.part("Driver", "see its schematic", *logic.values(), volts, "return", "+", "−")
    harness.fan("Logic lead", "under 20 cm", "Pico", pins, "Driver", logic)
    harness.part("Console", "the coil's supply", volts, "star")
    supply = [(("Console", volts), "RD", ("Driver", volts))]
    supply.append((("Console", "star"), "BK", ("Driver", "return")))
    harness.lead("Supply lead", parts.COIL_WIRE, supply)
    harness.part("Coil", "with D1 and F2", "+", "−")
    coil = [
        (("Driver", pole), colour, ("Coil", pole)) for pole, colour in (("+", "RD"), ("−", "BK"))
    ]
    harness.lead("Coil lead", "twisted, under 1 m", coil)
    return harness.document

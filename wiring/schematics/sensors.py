"""One sensor module, and the chain of them."""

from schemdraw import elements, logic

from hal import chain
from pi_controller.settings import Settings
from pi_controller.tools.wiring.parts import CHIPS_PER_BUFFER
from pi_controller.tools.wiring.pins import pico_pins
from wiring.schematics.sheet import BLUE, Point, Sheet

_INPUTS = {"A": 11, "B": 12, "C": 13, "D": 14, "E": 3, "F": 4, "G": 5, "H": 6}


def sensor_module() -> Sheet:
    sheet = Sheet("Sensor module: eight Hall switches and a 74HC165", (-2.5, 13))
    inputs = [f"{letter}:{number}" for letter, number in _INPUTS.items()]
    others = ["VCC:16", "", "SER:10", "QH:9", "CLK:2", "SH/LD:1", "CLK INH:15", "GND:8"]
    pins = sheet.block((18, 7.7), 3.2, "74HC165", inputs, others)
    sheet.wire((8, 11), (15.7, 11))
    sheet.rail((8, 11), "3V3")
    sheet.text((13, 11.6), "8 × 10 kΩ: one network, common pin to 3V3", "center")
    for row, letter in enumerate(_INPUTS):
        x, y = 8 + row * 1.1, pins[letter][1]
        sheet.part(elements.ResistorIEC(), (x, 11), (x, 8), "")
        sheet.wire((x, 8), (x, y))
        sheet.wire((7, y), pins[letter])
        sheet.dots((x, y), (x, 11))
        if row:
            sheet.terminal((7, y), f"switch {letter}")
    _switch(sheet, (7, 7))
    sheet.wire(pins["VCC"], (22.2, 7), (22.2, 9.5), (23, 9.5))
    sheet.rail((22.2, 9.5), "3V3")
    sheet.part(elements.Capacitor(), (23, 9.5), (26, 9.5), "100 nF")
    sheet.ground((26, 9.5))
    sheet.wire((23, pins["SER"][1]), (23, 7))
    sheet.part(elements.ResistorIEC(), (23, 7), (26, 7), "100 kΩ")
    sheet.ground((26, 7))
    ends = {"SER": "from QH of the next chip", "QH": "to SER of the chip before"}
    for pin, end in (ends | {"CLK": "CLOCK", "SH/LD": "LOAD"}).items():
        sheet.wire(pins[pin], (24, pins[pin][1]))
        sheet.terminal((24, pins[pin][1]), end, "right")
    sheet.wire(pins["CLK INH"], pins["GND"])
    sheet.ground(pins["GND"])
    sheet.dots(pins["GND"], (22.2, 9.5), (23, pins["SER"][1]))
    sheet.note(
        (-2.5, -1.8),
        "All eight switches are wired like A. Printed face towards you, legs down: 1, 2, 3.\n"
        "VS is 3.3 V: the Pico's 3V3, or the sensors' regulator if the power budget lists one.\n"
        "An input with no switch keeps its pull-up. Pin 7 stays open. Only dots join wires.",
    )
    return sheet


def _switch(sheet: Sheet, output: Point) -> None:
    pins = sheet.block((0.9, 9.7), 2.8, "Hall switch A", ["VCC:1", "", "GND:2"], ["", "", "OUT:3"])
    sheet.wire(pins["OUT"], output)
    sheet.wire(pins["VCC"], (-0.7, 9))
    sheet.wire(pins["GND"], (-0.7, 7))
    sheet.part(elements.Capacitor(), (-0.7, 9), (-0.7, 7), "100 nF", "left")
    sheet.rail((-0.7, 9), "VS")
    sheet.ground((-0.7, 7))
    sheet.dots((-0.7, 9), (-0.7, 7))


def sensor_chain() -> Sheet:
    sheet = Sheet("Sensor chain: clock and load go out, data comes back", (-3.5, 10.8))
    pico = pico_pins(Settings())
    for use, y in (("data", 8), ("clock", 3), ("load", 0)):
        sheet.terminal((0, y), f"{use.upper()}: Pico\n{pico[use]}")
    last_of_group = CHIPS_PER_BUFFER - 1
    places = {7: "chip 0", 13: f"chip {last_of_group}", 23: "the last chip"}
    for x, name in places.items():
        sheet.block((x, 8.7), 3, name, ["QH:9", ""], ["SER:10", ""])
        for offset, pin, y in ((0.7, "CLK", 3), (2.2, "SH/LD", 0)):
            sheet.text((x + offset, 6.6), pin, "center", 11)
            sheet.wire((x + offset, 6.3), (x + offset, y))
            sheet.dots((x + offset, y))
    sheet.wire((0, 8), (6.2, 8))
    sheet.wire((10.8, 8), (12.2, 8), dashed=True)
    sheet.wire((16.8, 8), (22.2, 8), dashed=True)
    sheet.ground((26.8, 8))
    for y, numbers in ((3, "2 → 3"), (0, "5 → 6")):
        _buffer(sheet, (0, y), numbers)
        _buffer(sheet, (15.2, y), numbers)
        sheet.wire((6, y), (15.2, y))
        sheet.wire((21.2, y), (22.7, y), dashed=True)
        sheet.wire((22.7, y), (23.7 if y else 25.2, y))
    for left, name in ((0.9, "first buffer"), (16.1, "next buffer")):
        sheet.frame((left, 5), 5.1, 6.2, dashed=True)
        sheet.note((left + 0.2, 4.6), f"{name}: 74HC125")
    _marker(sheet)
    sheet.note(
        (-3.5, -2.3),
        f"One buffer drives {CHIPS_PER_BUFFER} chips and the next buffer.\n"
        "74HC125: pin 14 to 3V3, with 100 nF. Pins 1, 4, 7, 9, 10, 12 and 13 to ground.\n"
        "Between modules, one ribbon in this order: 3V3, VS, GND, CLOCK, GND, LOAD, GND, DATA.\n"
        "DATA does not run through: it comes in to a module's SER, and goes on from its QH.\n"
        "Nor do CLOCK and LOAD run through a buffer's board, except by its gates.",
    )
    return sheet


def _buffer(sheet: Sheet, at: Point, numbers: str) -> None:
    x, y = at
    sheet.wire(at, (x + 1, y))
    gate = sheet.place(logic.Buf().anchor("start"), (x + 1, y))
    sheet.text((x + 2, y - 0.8), f"pin {numbers}", "center", 10)
    sheet.part(elements.ResistorIEC(), (gate.end[0], y), (x + 6, y), "68 Ω")


def _marker(sheet: Sheet) -> None:
    sheet.text((27.8, 8.6), "Its marker bits:", colour=BLUE)
    for row, (letter, high) in enumerate(chain.MARKER.items()):
        words = f"{letter} (pin {_INPUTS[letter]}) to {'3V3' if high else 'ground'}"
        sheet.text((27.8, 8 - row * 0.55), words, colour=BLUE)

"""The solenoid driver. ../solenoid.cir simulates the same parts under the same names."""

from schemdraw import elements, logic

from hal import coil_driver
from pi_controller.settings import Settings
from pi_controller.tools.wiring.pins import pico_pins
from wiring.schematics.sheet import Point, Sheet


def _name(reference: str, more: str = "") -> str:
    return f"{reference}\n{coil_driver.value(reference)}{more}"


def solenoid_driver() -> Sheet:
    sheet = Sheet("Solenoid driver", (-4, 13.5))
    window = _one_shot(sheet)
    _switch(sheet, _gate(sheet, window))
    _coil(sheet)
    sheet.note(
        (-4, -4.2),
        "U1: pin 16 to 3V3. Pins 8, 9, 10 and 11 to ground. Pins 4, 5, 6, 7 and 12 stay open.\n"
        "U2: pin 14 to 3V3. Pins 4, 5, 7, 9, 10, 12 and 13 to ground. Pins 6, 8 and 11 stay open.\n"
        "Each has 100 nF across its supply pins. 3V3 and the ground symbol are the Pico's.\n"
        "Q1 in SOT-23: gate 1, source 2, drain 3. A diode's band is the bar of its symbol.\n"
        "The Pico's ground and the coil return meet only at the star ground, and must meet there.",
    )
    return sheet


def _one_shot(sheet: Sheet) -> Point:
    left, right = ["RESET:3", "", "B:2", "A:1"], ["RC:15", "", "C:14", "Q:13"]
    pins = sheet.block((3, 7.7), 3, _name("U1", "\none-shot"), left, right)
    sheet.rail(pins["RESET"], "3V3")
    sheet.ground(pins["A"])
    sheet.wire(pins["B"], (1, 5), (1, 2))
    sheet.wire(pins["RC"], (10, 7))
    sheet.wire(pins["C"], (10, 5))
    sheet.ground((10, 5))
    sheet.part(elements.Capacitor(), (8, 7), (8, 5), _name("C1", "\nfilm, 5%"))
    sheet.part(elements.ResistorIEC(), (8, 7), (8, 10), _name("R2", "\n1%"), "left")
    sheet.part(elements.Diode(), (10, 7), (10, 10), _name("D3"))
    sheet.wire((8, 10), (10, 10))
    sheet.rail((9, 10), "3V3")
    sheet.dots((8, 7), (8, 5), (9, 10))
    return pins["Q"]


def _gate(sheet: Sheet, window: Point) -> Point:
    gate = sheet.place(logic.And().anchor("in2"), (8.5, 2))
    sheet.text((9.6, 1.3), _name("U2"), "center")
    for number, (x, y) in (("1", gate.in1), ("2", (8.5, 1.4)), ("3", gate.out)):
        sheet.text((x, y + 0.3), number, "center", 10)
    sheet.wire(window, (7.6, 4), (7.6, gate.in1[1]), gate.in1)
    sheet.wire((-1, 2), gate.in2)
    sheet.terminal((-1, 2), f"Pico\n{pico_pins(Settings())['coil']}")
    sheet.part(elements.ResistorIEC(), (1, 2), (1, -1), _name("R1"))
    sheet.ground((1, -1))
    sheet.dots((1, 2))
    return gate.out[0], gate.out[1]


def _switch(sheet: Sheet, drive: Point) -> None:
    y = drive[1]
    fet = sheet.place(elements.NFet(bulk=True).reverse().anchor("drain"), (17, y + 0.75))
    sheet.text((17.3, y + 0.2), _name("Q1"))
    sheet.part(elements.ResistorIEC(), drive, (14, y), _name("R3"))
    sheet.wire((14, y), fet.gate)
    sheet.part(elements.ResistorIEC(), (14, y), (14, -1), _name("R4"), "left")
    sheet.wire(fet.source, (17, -1))
    sheet.wire(fet.drain, (17, 5))
    sheet.wire((17, 3.6), (20.3, 3.6))
    sheet.part(elements.Zener(), (20.3, -1), (20.3, 3.6), _name("D2"))
    sheet.wire((14, -1), (26, -1))
    sheet.terminal((26, -1), "coil return,\nto the star ground", "right")
    sheet.dots((14, y), (17, -1), (17, 3.6), (20.3, -1))


def _coil(sheet: Sheet) -> None:
    sheet.part(elements.Inductor2(), (17, 5), (17, 8), _name("L1"), "left")
    sheet.part(elements.Schottky(), (19, 5), (19, 8), _name("D1"))
    sheet.wire((17, 5), (19, 5))
    sheet.wire((17, 8), (19, 8))
    sheet.part(elements.Fuse(), (17, 8), (17, 10.5), _name("F2", " thermal\ncut-off"))
    sheet.frame((14, 10.6), 7.6, 6.2, dashed=True)
    sheet.note((14.2, 10.2), "on the coil")
    sheet.wire((17, 10.5), (17, 11.5), (20, 11.5))
    sheet.part(elements.Fuse(), (20, 11.5), (24, 11.5), _name("F1", ", slow"))
    sheet.wire((24, 11.5), (26, 11.5))
    sheet.terminal((26, 11.5), f"+{coil_driver.COIL_VOLTS} V", "right")
    sheet.part(elements.Capacitor2(polar=True), (24, 11.5), (24, -1), _name("C2", ", 25 V"))
    sheet.dots((17, 5), (17, 8), (24, 11.5), (24, -1))

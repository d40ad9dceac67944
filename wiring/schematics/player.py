"""A player's button and lamp, on its long lead."""

from schemdraw import elements

from pi_controller.settings import Settings
from pi_controller.tools.wiring.pins import pi_pins
from pi_controller.tools.wiring.power import LEAD_METRES
from wiring.schematics.sheet import Sheet


def player_button() -> Sheet:
    sheet = Sheet("A player's button and lamp (six alike)", (-5, 14))
    sheet.frame((-5, 12.6), 12.5, 13.6, dashed=True)
    sheet.note((-4.8, 12.2), "in the console")
    sheet.frame((13.5, 12.6), 10.5, 13.6, dashed=True)
    sheet.note((13.7, 12.2), "in the player's hand")
    sheet.note((8, 12.2), f"{LEAD_METRES:g} m of stranded\nnetwork cable")
    cores = {
        9: ("", "blue"),
        7: ("the buttons' ground", "blue-white"),
        5: ("fused 5 V", "brown, brown-white"),
        4: ("star ground", "orange-white, green-white"),
        3: ("DOUT of the pixel before", "orange"),
        0.5: ("DIN of the pixel after", "green"),
    }
    for y, (end, colour) in cores.items():
        sheet.wire((6.5, y), (15.2, y))
        sheet.text((10.5, y + 0.3), colour, "center")
        if end:
            sheet.terminal((6.5, y), end)
    sheet.terminal((-1, 9), f"red: the Pi's\n{pi_pins(Settings())['red']}")
    sheet.wire((-1, 9), (3, 9))
    sheet.part(elements.ResistorIEC(), (3, 9), (6.5, 9), "1 kΩ")
    sheet.part(elements.ResistorIEC(), (1, 9), (1, 11), "10 kΩ")
    sheet.rail((1, 11), "3V3")
    sheet.part(elements.Capacitor(), (1, 9), (1, 7.4), "10 nF")
    sheet.ground((1, 7.4))
    sheet.dots((1, 9))
    sheet.part(elements.Button(), (15.2, 9), (19, 9), "")
    sheet.text((17.1, 10.1), "button", "center")
    sheet.wire((19, 9), (19, 7), (15.2, 7))
    sheet.block((16, 5.7), 3.4, "lamp: one pixel, with 100 nF", ["5V", "GND", "DIN"], ["DOUT"])
    sheet.part(elements.ResistorIEC(), (21, 5), (21, 0.5), "100 Ω")
    sheet.wire((20.2, 5), (21, 5))
    sheet.wire((21, 0.5), (15.2, 0.5))
    return sheet

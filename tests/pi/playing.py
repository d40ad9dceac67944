"""What a person does at the emulated Pi's board, going only by its lights and its display."""

import re

from hal.ports import PLAYER_BUTTONS
from pi_controller.layout import FIRST_LAMP
from tests.pi.emulated import LAYOUT, PINS, TAP_US
from tests.rig.running import eating_order

ORDER = eating_order(LAYOUT)


def lamps(frame):
    """The players whose lamps are lit."""
    return {name for pixel, name in enumerate(PLAYER_BUTTONS, FIRST_LAMP) if pixel in frame.lit}


def start(pi, mode):
    """A new game from the menu, on a board whose pellets have been lifted by hand."""
    pi.pico("lift")
    with pi.showing("MODE"):
        pi.contacts((PINS.undo, True, 3_200_000), (PINS.undo, False, TAP_US))
    wanted = mode[:4].upper()

    def offered():
        return next(text for text in reversed(pi.bench.shown) if text != "MODE")

    def next_mode():
        before = offered()
        pi.tap("right")
        pi.wait_for(lambda: offered() != before)

    pi.wait_for(lambda: offered() == wanted, meanwhile=next_mode)
    with pi.showing("WIT" if mode == "table" else "JOIN"):
        pi.tap("roll")


def throw(pi):
    """Taps Roll until the dice show a number. It is refused for a moment after a move."""
    start = len(pi.bench.shown)

    def tap_and_look():
        pi.tap("roll")
        pi.let_pass(0.8)

    pi.wait_for(lambda: any(map(str.isdigit, pi.bench.shown[start:])), meanwhile=tap_and_look)


def eat(pi, count=1):
    """Presses the next pellets. Each one's pixel must go dark, and no other."""
    lit = pi.lit_pellets
    for channel in [each for each in ORDER if each in lit][:count]:
        lit.remove(channel)
        pi.let_pass(0.02)  # Much faster than this, by the guest's clock, is a fault.
        pi.press(channel)
        pi.wait_for(lambda: pi.lit_pellets == lit)
    return lit


def codes(log):
    """The fault codes that began in this stretch of the log."""
    return re.findall(r"(?m)^(E\d\d) (?!is over)", log)

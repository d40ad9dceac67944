"""The bunny, the moose, the hunter and the bush, each drawn round the middle of its head.

A picture is a mirror: the player's left hand is on its left.
"""

from typing import NamedTuple

from engine.moose.poses import Animal, Hand
from pi_controller.games.box.art.pen import (
    INK,
    WHITE,
    line,
    mirrored,
    oval,
    placed,
    shape,
    tubes,
    turned,
)

_PINK = "#ff8fb0"
_TONGUE = "#ee2550"
_ANTLER = "#ff9d1c"
_SKIN = "#ffcfa3"
_FUR = {"bunny": WHITE, "moose": "#9a6035"}


class Bounds(NamedTuple):
    left: int
    top: int
    right: int
    bottom: int


_STRAIGHT = shape("M-11 0C-34 -40 -24 -96 0 -112C24 -96 34 -40 11 0Z", WHITE) + shape(
    "M0 -16C-16 -42 -12 -76 0 -90C12 -76 16 -42 0 -16Z", _PINK, 0
)
_FLOPPY = (
    shape("M-11 0C-24 -24 -24 -52 -14 -72C8 -86 32 -52 11 0Z", WHITE)
    + shape("M0 -14C-11 -30 -10 -48 -4 -60C10 -54 11 -34 0 -14Z", _PINK, 0)
    + shape("M9 -70C-14 -98 -66 -72 -74 -22C-46 -24 -14 -42 9 -70Z", WHITE)
    + shape("M-14 -68C-32 -72 -52 -56 -59 -37C-42 -41 -26 -52 -14 -68Z", _PINK, 0)
)
# An open hand and a fist, as the players make them.
_WIDE = tubes(
    _ANTLER,
    ("M0 0Q-22 0 -36 -16", 16),
    ("M-34 -22L-48 -22", 36),
    ("M-28 -26L-12 -74M-38 -28L-40 -90M-48 -26L-68 -82M-52 -18L-88 -58M-50 -12L-92 -26", 13),
)
_COMPACT = tubes(
    _ANTLER,
    ("M0 0Q-30 2 -42 -16", 16),
    ("M-40 -28L-50 -26", 40),
    ("M-30 -44V-43M-45 -48V-47M-60 -42V-41", 15),
)
_HUNG_FIST = tubes(
    _ANTLER,
    ("M0 0Q-44 -4 -46 50", 16),
    ("M-42 62L-52 60", 40),
    ("M-32 78V77M-47 82V81M-62 76V75", 15),
)


# Each form of the left hand, and the box that holds it with the head.
_LIMBS = {
    ("straight", "top"): (placed(-18, -30, 1, turned(-6, _STRAIGHT)), Bounds(-52, -146, 48, 44)),
    ("floppy", "top"): (placed(-18, -30, 1, _FLOPPY), Bounds(-96, -116, 48, 44)),
    ("straight", "side"): (placed(-34, -4, 1, turned(-90, _STRAIGHT)), Bounds(-150, -44, 48, 44)),
    ("floppy", "side"): (placed(-34, -10, 1, turned(-84, _FLOPPY)), Bounds(-120, -44, 48, 64)),
    ("wide", "up"): (placed(-30, -24, 1, _WIDE), Bounds(-135, -127, 44, 60)),
    ("compact", "up"): (placed(-30, -24, 1, _COMPACT), Bounds(-106, -86, 44, 60)),
    ("wide", "down"): (
        placed(-38, -14, 1, turned(180, mirrored(_WIDE))),
        Bounds(-143, -46, 44, 90),
    ),
    ("compact", "down"): (placed(-32, -20, 1, _HUNG_FIST), Bounds(-108, -46, 44, 78)),
}


def bounds_of(hand: Hand) -> Bounds:
    """The room that a head needs with this as its left hand."""
    return _LIMBS[hand.shape, hand.place][1]


def head(
    animal: Animal, left: Hand | None = None, right: Hand | None = None, *, tongue: bool = False
) -> str:
    limbs = [_LIMBS[hand.shape, hand.place][0] if hand else "" for hand in (left, right)]
    face = _bunny_face if animal == "bunny" else _moose_face
    return limbs[0] + mirrored(limbs[1]) + face(tongue)


def _both_sides(*parts: str) -> str:
    return "".join(parts) + mirrored(*parts)


def _tongue(y: float) -> str:
    blade = shape("M-15 0Q0 5 15 0V20C15 42 -15 42 -15 20Z", _TONGUE, 4)
    return placed(0, y, 1, blade, line("M0 4V20", 3))


def _bunny_face(tongue: bool) -> str:
    return (
        oval(0, 0, 44, 40, _FUR["bunny"])
        + _both_sides(oval(17, -8, 5.5, 7, INK, 0), oval(29, 9, 7, 5, "#ffd0dd", 0))
        + (_tongue(19) if tongue else shape("M-6 17H6V28H-6Z", WHITE, 3))
        + _both_sides(line("M0 9Q1 24 15 16", 3.5))
        + shape("M-7 3H7L0 11Z", _PINK, 3)
    )


def _moose_face(tongue: bool) -> str:
    return (
        oval(0, -6, 35, 36, _FUR["moose"])
        + oval(0, 28, 40, 28, "#d9a572")
        + _both_sides(
            oval(14, -15, 9, 10, WHITE, 0),
            oval(13, -14, 5, 6, INK, 0),
            oval(15, 20, 4.5, 6, INK, 0),
        )
        + (_tongue(38) if tongue else "")
        + line("M-19 36Q0 46 19 36", 3.5)
    )


def lips() -> str:
    """A tongue out on a face that is neither animal's."""
    eyes = _both_sides(oval(16, -12, 5.5, 7, INK, 0))
    return oval(0, 0, 43, 43, _SKIN) + eyes + _tongue(15) + line("M-23 11Q0 24 23 11", 4)


def hunter() -> str:
    return "".join(
        (
            tubes("#aab4bd", ("M62 110L80 -62", 10)),
            shape("M73 -56L60 -92H104L87 -55Z", "#aab4bd"),
            shape("M-68 112C-70 30 70 30 68 112Z", "#2f7d3b"),
            oval(64, 84, 15, 14, _SKIN),
            oval(0, 4, 45, 46, _SKIN),
            tubes("#ffd83d", ("M22 -52Q30 -86 44 -104", 9)),
            shape("M-40 -30L-28 -80Q0 -68 26 -80L40 -30Z", "#2f7d3b"),
            tubes("#2f7d3b", ("M-60 -26Q0 -40 60 -26", 8)),
            _both_sides(
                oval(18, 0, 5, 6, INK, 0),
                line("M8 -9L30 -16"),
                shape("M0 18C16 8 26 30 48 16C44 44 12 42 0 28Z", "#7a3f17", 4),
            ),
            oval(0, 13, 10, 9, "#f2836b", 4),
        )
    )


def bush() -> str:
    leaves = tubes("#3fa04c", ("M-56 26H56", 62), ("M-34 -14H34", 66), ("M0 -42V-40", 66))
    berries = (oval(x, y, 6, 6, _TONGUE, 0) for x, y in ((-58, 24), (50, 32), (12, -52), (-8, 38)))
    eyes = _both_sides(oval(16, -6, 12, 14, WHITE, 3), oval(13, -4, 5, 6, INK, 0))
    return leaves + "".join(berries) + eyes

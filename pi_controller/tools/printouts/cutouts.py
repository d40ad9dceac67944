"""Whacky Roll's pieces and dice, to cut out."""

from collections.abc import Sequence
from math import ceil, cos, pi, sin
from typing import NamedTuple

from engine.whacky.dice import MONSTERS
from pi_controller.settings.schema import DiceSettings
from pi_controller.tools.pdf.document import INK, Box, Point
from pi_controller.tools.printouts import shapes
from pi_controller.tools.printouts.printout import COLOURS, CUT, GREY, MIST, Printout

_SIDES = 12
_CHIT = 15
_EDGE = 15.5
_TAB = 4
_SMALLEST_PIECE, _LARGEST_PIECE = 10, 24


class _Die(NamedTuple):
    name: str
    faces: Sequence[int | str]
    fill: str


def print_cutouts(pdf: Printout, faces: DiceSettings, square: float) -> None:
    dice = [
        _Die(pdf.say("print.die_wit"), faces.wit, COLOURS["yellow"]),
        _Die(pdf.say("print.die_number"), faces.number, MIST),
        _Die(pdf.say("print.die_colour"), faces.colour, "white"),
    ]
    room = pdf.titled_page(pdf.say("print.pieces"), pdf.say("print.pieces_advice"))
    room = _pieces(pdf, room, min(max(square, _SMALLEST_PIECE), _LARGEST_PIECE))
    y = pdf.heading(room[:2], pdf.say("print.faces"), room.width)
    y = pdf.paragraph(room.below(y), pdf.say("print.faces_advice"), 10, colour=GREY)
    for die in dice:
        room = _chits(pdf, room.below(y + 4), die)
        y = room.y
    if foldable := [die for die in dice if _SIDES % len(die.faces) == 0]:
        room = pdf.titled_page(pdf.say("print.fold"), pdf.say("print.fold_advice"))
        for die, row in zip(foldable, room.grid(1, len(dice)), strict=False):
            _net(pdf, row, die)


def _pieces(pdf: Printout, room: Box, side: float) -> Box:
    """Strips that fold into a tent, with the figure on both slopes."""
    foot, slope = side * 0.75, side * 1.25
    for index, name in enumerate(("wit", *MONSTERS)):
        strip = Box(room.x + index * (side + 8), room.y, side, 2 * (foot + slope))
        pdf.rectangle(strip, line=INK)
        for y in (foot, foot + slope, foot + 2 * slope):
            fold = (strip.x, strip.y + y), (strip.right, strip.y + y)
            pdf.line(*fold, colour=CUT, dashed=True)
        for way in (1, -1):
            with pdf.moved(strip.centre, way):
                shapes.figure(pdf, name, (0, slope / 2), side * 0.92)
    return room.below(room.y + 2 * (foot + slope) + 8)


def _chits(pdf: Printout, room: Box, die: _Die) -> Box:
    across = int(room.width // _CHIT)
    for row in range(ceil(len(die.faces) / across)):
        if room.height < _CHIT + 6:
            room = pdf.titled_page(pdf.say("print.faces"))
        if row == 0:
            pdf.text((room.x, room.y + 2), die.name, 10, bold=True)
            room = room.below(room.y + 5)
        for column, face in enumerate(die.faces[row * across : (row + 1) * across]):
            chit = Box(room.x + column * _CHIT, room.y, _CHIT, _CHIT)
            pdf.rectangle(chit, die.fill, INK, 0.25)
            shapes.die_face(pdf, chit.centre, _CHIT * 0.75, face)
        room = room.below(room.y + _CHIT)
    return room


def _net(pdf: Printout, row: Box, die: _Die) -> None:
    """A twelve-sided die as two flowers of six pentagons. The first has the tabs that join them."""
    pdf.text((row.centre[0], row.y + 3), die.name, 10, "centre", bold=True)
    faces = list(die.faces) * (_SIDES // len(die.faces))
    radius = _EDGE / (2 * sin(pi / 5))
    for half, cell in enumerate(row.grid(2, 1)):
        middle = cell.centre[0], cell.centre[1] + 3
        own = faces[half::2]
        for face, degrees in zip(own[1:], range(0, 360, 72), strict=True):
            centre = shapes.toward(middle, 2 * radius * cos(pi / 5), degrees)
            outline = shapes.corners(centre, radius, 5, degrees)
            for edge in (1,) if half else (0, 1, 4):
                _tab(pdf, outline[edge], outline[(edge + 1) % 5])
            pdf.polygon(outline, die.fill, INK)
            shapes.die_face(pdf, centre, _EDGE * 0.85, face)
        pdf.polygon(shapes.corners(middle, radius, 5, 180), die.fill, INK)
        shapes.die_face(pdf, middle, _EDGE * 0.85, own[0])


def _tab(pdf: Printout, start: Point, end: Point) -> None:
    """It tapers enough to fit the 36° gap between two petals."""
    dx, dy = (end[0] - start[0]) / _EDGE, (end[1] - start[1]) / _EDGE
    tips = [
        (start[0] + dx * along + dy * _TAB, start[1] + dy * along - dx * _TAB)
        for along in (_TAB, _EDGE - 1.6 * _TAB)
    ]
    pdf.polygon([start, *tips, end], "#dddddd", GREY, 0.2)

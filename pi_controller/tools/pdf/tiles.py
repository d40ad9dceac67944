"""Spreads a large drawing over sheets of paper at 1:1."""

from collections.abc import Callable
from math import ceil

from pi_controller.tools.pdf import PAPERS
from pi_controller.tools.pdf.document import Box, Document, Point

RULER_MM = 100
MARGIN = 8
OVERLAP = 5

_FOOTER = 14
_GREY = "#666666"


def tile(
    document: Document,
    size: Point,
    paper: str,
    draw: Callable[[Box], None],
    title: str,
    advice: str,
) -> None:
    """Calls `draw` for each sheet, with the part of the drawing that the sheet shows."""
    short, long = PAPERS[paper]
    sheet = min((short, long), (long, short), key=lambda way: len(_windows(size, way)))
    windows = _windows(size, sheet)
    for number, (here, window) in enumerate(windows.items(), 1):
        page = document.page(*sheet)
        shown = Box(MARGIN, MARGIN, window.width, window.height)
        with document.moved((MARGIN - window.x, MARGIN - window.y), clip=shown):
            draw(window)
        _joins(document, shown, here, max(windows))
        footer = Box(MARGIN, page.bottom - MARGIN - _FOOTER, page.width - 2 * MARGIN, _FOOTER)
        _ruler(document, (footer.x, footer.y + 3))
        _locator(document, footer, here, max(windows))
        name = f"{title} ({number}/{len(windows)})"
        beside = footer.x + RULER_MM + 14
        document.text((beside, footer.y + 5), name, 8, bold=True, fit=footer.right - 16 - beside)
        document.text((footer.x, footer.y + 12.5), advice, 8, fit=footer.width - 16)


def _windows(size: Point, sheet: Point) -> dict[tuple[int, int], Box]:
    """By row and column. They are all one size, so that no sheet holds a mere sliver."""
    room = sheet[0] - 2 * MARGIN, sheet[1] - 2 * MARGIN - _FOOTER
    columns, rows = (max(1, ceil((size[n] - OVERLAP) / (room[n] - OVERLAP))) for n in (0, 1))
    across, down = (size[0] - OVERLAP) / columns, (size[1] - OVERLAP) / rows
    return {
        (row, column): Box(column * across, row * down, across + OVERLAP, down + OVERLAP)
        for row in range(rows)
        for column in range(columns)
    }


def _joins(document: Document, shown: Box, here: tuple[int, int], last: tuple[int, int]) -> None:
    """A dashed line to cut along, and a solid one where the next sheet's cut edge goes."""
    left, top, right, bottom = shown.x, shown.y, shown.right, shown.bottom
    lines = (
        (here[1] > 0, True, (left, top - 2), (left, bottom + 2)),
        (here[0] > 0, True, (left - 2, top), (right + 2, top)),
        (here[1] < last[1], False, (right - OVERLAP, top - 2), (right - OVERLAP, bottom + 2)),
        (here[0] < last[0], False, (left - 2, bottom - OVERLAP), (right + 2, bottom - OVERLAP)),
    )
    for joined, cut, start, end in lines:
        if joined:
            document.line(start, end, colour=_GREY, weight=0.15, dashed=cut)


def _ruler(document: Document, at: Point) -> None:
    x, y = at
    document.line(at, (x + RULER_MM, y), weight=0.2)
    for step in range(RULER_MM + 1):
        length = 3 if step % 10 == 0 else 2 if step % 5 == 0 else 1.2
        document.line((x + step, y), (x + step, y + length), weight=0.12)
        if step % 10 == 0:
            document.text((x + step, y + 4.6), str(step), 6, "centre")
    document.text((x + RULER_MM + 3, y + 4.6), "mm", 6)


def _locator(document: Document, footer: Box, here: tuple[int, int], last: tuple[int, int]) -> None:
    """A small map of all the sheets, with this one filled."""
    rows, columns = last[0] + 1, last[1] + 1
    side = 11 / max(rows, columns)
    cells = Box(footer.right - columns * side, footer.y + 3, columns * side, rows * side)
    for index, cell in enumerate(cells.grid(columns, rows)):
        document.rectangle(cell, _GREY if divmod(index, columns) == here else "", _GREY, 0.15)

"""A PDF to draw on: millimetres from the top left, with type sizes in points."""

import functools
import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from reportlab import rl_config
from reportlab.lib.colors import toColor
from reportlab.lib.units import mm
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from pi_controller.tools.pdf.fonts import fonts_for

Point = tuple[float, float]
INK = "#1d1b2e"

_LEADING = 1.35
_SMALLEST = 4
# Chinese may break between any two characters, but not before a stop or after an opening mark.
_WIDE = "\u2e80-\u9fff\uff00-\uffef"
_UNBROKEN = re.compile(
    rf"(?:「[^」]{{1,4}}」|[「（『]*(?:[{_WIDE}]|[^\s{_WIDE}]+))[，。、；：！？」）』…]*\s*"
)
_CLAUSE = re.compile(r".+?(?:[，。；：！？][」，。]*(?!」)|[.?!] |$)")

# ASCII85 makes a file a quarter larger, and reportlab encodes it slowly.
rl_config.useA85 = 0


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Point:
        return self.x + self.width / 2, self.y + self.height / 2

    def inset(self, by: float) -> "Box":
        return Box(self.x + by, self.y + by, self.width - 2 * by, self.height - 2 * by)

    def below(self, y: float) -> "Box":
        return Box(self.x, y, self.width, self.bottom - y)

    def touches(self, other: "Box") -> bool:
        across = self.x < other.right and other.x < self.right
        return across and self.y < other.bottom and other.y < self.bottom

    def grid(self, columns: int, rows: int) -> list["Box"]:
        """Equal cells, in reading order."""
        width, height = self.width / columns, self.height / rows
        places = ((column, row) for row in range(rows) for column in range(columns))
        return [Box(self.x + c * width, self.y + r * height, width, height) for c, r in places]


def square_around(centre: Point, side: float) -> Box:
    return Box(centre[0] - side / 2, centre[1] - side / 2, side, side)


class Document:
    """A PDF that is drawn page by page, in memory."""

    def __init__(self, title: str, all_text: str, font: Path | None = None) -> None:
        """`all_text` holds every character that will be drawn: the font is chosen to fit it."""
        self.fonts = fonts_for(all_text, font)
        self.pages = 0
        self._canvas: Any = Canvas(io.BytesIO(), invariant=True)
        self._canvas.setTitle(title)
        self._canvas.setAuthor("whacky")
        self._canvas.setViewerPreference("PrintScaling", "None")

    def to_bytes(self) -> bytes:
        data: bytes = self._canvas.getpdfdata()
        return data

    def page(self, width: float, height: float) -> Box:
        if self.pages:
            self._canvas.showPage()
        self.pages += 1
        self._canvas.setPageSize((width * mm, height * mm))
        self._canvas.transform(mm, 0, 0, -mm, 0, height * mm)
        self._canvas.setLineJoin(1)
        return Box(0, 0, width, height)

    @contextmanager
    def moved(self, to: Point, scale: float = 1, clip: Box | None = None) -> Iterator[None]:
        """Draws with the origin at `to`. `clip` is in the coordinates from before the move."""
        self._canvas.saveState()
        if clip:
            path = self._canvas.beginPath()
            path.rect(*clip)
            self._canvas.clipPath(path, stroke=0)
        self._canvas.transform(scale, 0, 0, scale, *to)
        yield
        self._canvas.restoreState()

    def line(
        self,
        *points: Point,
        colour: str = "black",
        weight: float = 0.3,
        dashed: bool = False,
        rounded: bool = False,
    ) -> None:
        self._canvas.setLineCap(int(rounded))
        self._canvas.setDash([2, 1.5] if dashed else [])
        self._canvas.drawPath(self._path(points), **self._paint("", colour, weight))
        self._canvas.setDash([])

    def polygon(
        self, points: Sequence[Point], fill: str = "", line: str = "", weight: float = 0.3
    ) -> None:
        path = self._path(points)
        path.close()
        self._canvas.drawPath(path, **self._paint(fill, line, weight))

    def rectangle(
        self, box: Box, fill: str = "", line: str = "", weight: float = 0.3, radius: float = 0
    ) -> None:
        paint = self._paint(fill, line, weight)
        if radius:
            self._canvas.roundRect(*box, radius, **paint)
        else:
            self._canvas.rect(*box, **paint)

    def circle(
        self, centre: Point, radius: float, fill: str = "", line: str = "", weight: float = 0.3
    ) -> None:
        self._canvas.circle(*centre, radius, **self._paint(fill, line, weight))

    def text(
        self,
        at: Point,
        words: str,
        size: float,
        align: str = "left",
        *,
        bold: bool = False,
        colour: str = INK,
        fit: float | None = None,
    ) -> None:
        """One line, with its middle level with `at`. It shrinks, if it must, to `fit` wide."""
        width = self._width(words, size, bold)
        if fit is not None and width > fit:
            size, width = size * fit / width, fit
        x = at[0] - width * {"left": 0, "centre": 0.5, "right": 1}[align]
        line = self._canvas.beginText()
        line.setFont(self.fonts.bold if bold else self.fonts.regular, size)
        line.setFillColor(toColor(colour))
        line.setTextTransform(1 / mm, 0, 0, -1 / mm, x, at[1] + 0.36 * size / mm)
        line.textOut(words)
        self._canvas.drawText(line)

    def paragraph(
        self,
        box: Box,
        words: str,
        size: float,
        align: str = "left",
        *,
        bold: bool = False,
        colour: str = INK,
    ) -> float:
        """Wraps the words, in smaller type if they would overflow. Gives the y below them."""
        while size > _SMALLEST and self.height(words, box.width, size, bold) > box.height:
            size *= 0.96
        lines = self._wrap(words, box.width, size, bold)
        x = box.x
        if align == "centre":
            x, lines = box.centre[0], self._balanced(words, box.width, size, bold)
        for row, line in enumerate(lines):
            at = x, box.y + (row + 0.5) * _leading(size)
            self.text(at, line, size, align, bold=bold, colour=colour, fit=box.width)
        return box.y + len(lines) * _leading(size)

    def height(self, words: str, width: float, size: float, bold: bool = False) -> float:
        """How tall the words would be as a paragraph."""
        return len(self._wrap(words, width, size, bold)) * _leading(size)

    def _balanced(self, words: str, width: float, size: float, bold: bool) -> list[str]:
        """The fewest lines: whole clauses if they fit, or else each about as long as the others."""
        count = len(self._wrap(words, width, size, bold))
        clauses = self._wrap(words, width, size, bold, _CLAUSE)
        if len(clauses) <= count and all(self._width(c, size, bold) <= width for c in clauses):
            return clauses
        tries = (self._wrap(words, width * n / 20, size, bold) for n in range(10, 21))
        return next(lines for lines in tries if len(lines) <= count)

    def _wrap(
        self, words: str, width: float, size: float, bold: bool, whole: re.Pattern[str] = _UNBROKEN
    ) -> list[str]:
        lines = [""]
        for piece in whole.findall(words):
            if lines[-1] and self._width((lines[-1] + piece).rstrip(), size, bold) > width:
                lines.append("")
            lines[-1] += piece
        return [line.rstrip() for line in lines]

    def picture(self, box: Box, svg: str) -> None:
        """An SVG drawing, as large as fits, in the middle of the box."""
        from reportlab.graphics import renderPDF

        drawing = _parsed(svg)
        scale = min(box.width / drawing.width, box.height / drawing.height)
        x, y = box.centre
        self._canvas.saveState()
        corner = x - drawing.width * scale / 2, y + drawing.height * scale / 2
        self._canvas.transform(scale, 0, 0, -scale, *corner)
        renderPDF.draw(drawing, self._canvas, 0, 0)
        self._canvas.restoreState()

    def _width(self, words: str, size: float, bold: bool) -> float:
        return stringWidth(words, self.fonts.bold if bold else self.fonts.regular, size) / mm

    def _path(self, points: Sequence[Point]) -> Any:
        path = self._canvas.beginPath()
        path.moveTo(*points[0])
        for point in points[1:]:
            path.lineTo(*point)
        return path

    def _paint(self, fill: str, line: str, weight: float) -> dict[str, int]:
        if fill:
            self._canvas.setFillColor(toColor(fill))
        if line:
            self._canvas.setStrokeColor(toColor(line))
            self._canvas.setLineWidth(weight)
        return {"fill": int(bool(fill)), "stroke": int(bool(line))}


@functools.lru_cache(maxsize=128)
def _parsed(svg: str) -> Any:
    from svglib.svglib import svg2rlg

    return svg2rlg(io.BytesIO(svg.encode()))


def _leading(size: float) -> float:
    """The millimetres from one line of type to the next."""
    return size * _LEADING / mm

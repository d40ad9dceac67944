"""Plain SVG shapes in one outlined style. There is no text, so no drawing needs a font."""

INK = "#2b1d14"
WHITE = "#ffffff"
OUTLINE = 5

# Each sign is a line drawing, 36 wide and 60 high.
_SIGNS = {
    "0": "M18 0C-4 0 -4 60 18 60C40 60 40 0 18 0Z",
    "1": "M6 13L22 0V60",
    "2": "M2 14C4 -5 34 -5 34 16C34 30 14 42 2 60H35",
    "3": "M3 8C14 -6 33 0 32 14C31 24 22 28 15 28C42 28 39 60 17 60C10 60 4 57 2 52",
    "4": "M27 60V0L0 42H37",
    "5": "M32 0H7L4 26C44 14 44 74 2 56",
    "6": "M29 1C-8 0 -4 60 18 60C40 60 40 24 18 25C10 25 4 31 3 38",
    "7": "M1 0H35L13 60",
    "8": "M18 27C-2 25 0 0 18 0C36 0 38 25 18 27C-5 29 -3 60 18 60C39 60 41 29 18 27Z",
    "9": "M7 59C44 60 40 0 18 0C-4 0 -4 36 18 35C26 35 32 29 33 22",
    "+": "M0 32H36M18 14V50",
    "-": "M0 32H36",
    "×": "M6 24L32 52M32 24L6 52",
    "±": "M0 22H36M18 4V40M0 58H36",
}
_SIGN_PITCH = 54


def document(width: int, height: int, *parts: str) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}">'
        f'<g stroke-linecap="round" stroke-linejoin="round">{"".join(parts)}</g></svg>'
    )


def placed(x: float, y: float, scale: float, *parts: str) -> str:
    return f'<g transform="translate({x:.1f} {y:.1f}) scale({scale:.3f})">{"".join(parts)}</g>'


def turned(degrees: float, *parts: str) -> str:
    return f'<g transform="rotate({degrees})">{"".join(parts)}</g>'


def mirrored(*parts: str) -> str:
    return f'<g transform="scale(-1 1)">{"".join(parts)}</g>'


def shape(path: str, fill: str, outline: float = OUTLINE) -> str:
    return f'<path d="{path}"{_paint(fill, outline)}/>'


def oval(x: float, y: float, rx: float, ry: float, fill: str, outline: float = OUTLINE) -> str:
    return f'<ellipse cx="{x}" cy="{y}" rx="{rx}" ry="{ry}"{_paint(fill, outline)}/>'


def line(path: str, width: float = OUTLINE, colour: str = INK) -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>'


def tubes(fill: str, *strokes: tuple[str, float]) -> str:
    """Thick lines, each a path and a width, merged into one outlined shape."""
    edges = (line(path, width + 2 * OUTLINE) for path, width in strokes)
    return "".join((*edges, *(line(path, width, fill) for path, width in strokes)))


def signs(text: str, x: float, y: float, size: tuple[float, float], colour: str = WHITE) -> str:
    """Digits and arithmetic signs, centred on a point, as large as fits a width and a height."""
    width = len(text) * _SIGN_PITCH - (_SIGN_PITCH - 36)
    scale = min(size[0] / width, size[1] / 60)
    drawn = (
        placed(index * _SIGN_PITCH, 0, 1, line(_SIGNS[sign], 12, colour))
        for index, sign in enumerate(text)
    )
    return placed(x - width * scale / 2, y - 30 * scale, scale, *drawn)


def _paint(fill: str, outline: float) -> str:
    return f' fill="{fill}"' + (f' stroke="{INK}" stroke-width="{outline}"' if outline else "")

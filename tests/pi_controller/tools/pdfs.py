"""Reads a PDF back, as a printer would see it."""

import re

from pypdf import PdfReader

MM = 25.4 / 72


def pages(path):
    return PdfReader(path).pages


def size_of(page):
    return round(float(page.mediabox.width) * MM, 1), round(float(page.mediabox.height) * MM, 1)


def text_of(*some_pages):
    """Without its spaces, since lines may break anywhere."""
    return squeezed("".join(page.extract_text() for page in some_pages))


def squeezed(text):
    return "".join(text.split())


def paths_on(page):
    """Each painted path as its operators and its points, in millimetres from the top left."""
    found, operators, points, operands = [], [], [], []
    top, matrices = float(page.mediabox.height), [(1, 0, 0, 1, 0, 0)]

    def placed(x, y):
        a, b, c, d, e, f = matrices[-1]
        return a * x + c * y + e, b * x + d * y + f

    # pypdf's own parser takes ten times as long. Text, from BT to ET, holds no paths.
    for word in re.sub(rb"(?s)BT .*? ET\b", b"", page.get_contents().get_data()).split():
        operands.append(word)
        if word == b"q":
            matrices.append(matrices[-1])
        elif word == b"Q":
            matrices.pop()
        elif word == b"cm":
            a, b, c, d, e, f = map(float, operands[-7:-1])
            (x, y), (ax, ay), (cx, cy) = placed(0, 0), placed(a, b), placed(c, d)
            matrices[-1] = (ax - x, ay - y, cx - x, cy - y, *placed(e, f))
        elif word in (b"m", b"l", b"c"):
            x, y = placed(*map(float, operands[-3:-1]))
            operators.append(word.decode())
            points.append((x * MM, (top - y) * MM))
        elif word in (b"S", b"n", b"f", b"f*", b"B", b"B*") and operators:
            found.append(("".join(operators), points))
            operators, points = [], []
    return found


def circles_on(page):
    """The centre and the radius of each."""
    rims = (points[1:] for operators, points in paths_on(page) if operators == "mcccc")
    return [
        (sum(x for x, _ in rim) / 4, sum(y for _, y in rim) / 4, (max(rim)[0] - min(rim)[0]) / 2)
        for rim in rims
    ]

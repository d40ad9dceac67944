"""Finds a font that can show a text, and embeds just the characters that it needs."""

import functools
import hashlib
import io
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from reportlab.pdfbase import cidfonts, pdfmetrics, ttfonts

from engine.text import InputError

_FOLDERS = (
    "/usr/share/fonts",
    "/usr/local/share/fonts",
    "~/.local/share/fonts",
    "~/.fonts",
    "~/Library/Fonts",
    "/Library/Fonts",
    "/System/Library/Fonts",
    "$WINDIR/Fonts",
)
# The files of a regular and a bold face. The first that has every letter is used.
_FAMILIES = (
    ("NotoSans-Regular.ttf", "NotoSans-Bold.ttf"),
    ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf"),
    ("NotoSansCJK-Regular.ttc", "NotoSansCJK-Bold.ttc"),
    ("NotoSansCJKtc-Regular.otf", "NotoSansCJKtc-Bold.otf"),
    ("NotoSansTC-Regular.ttf", "NotoSansTC-Bold.ttf"),
    ("msjh.ttc", "msjhbd.ttc"),
    ("STHeiti Light.ttc", "STHeiti Medium.ttc"),
    ("wqy-microhei.ttc", ""),
    ("wqy-zenhei.ttc", ""),
    ("Arial Unicode.ttf", ""),
)
_ASCII = "".join(map(chr, range(32, 127)))


class Fonts(NamedTuple):
    """Names that reportlab knows."""

    regular: str
    bold: str
    warning: str = ""


def fonts_for(text: str, chosen: Path | None = None) -> Fonts:
    """Helvetica where it will do: every viewer and printer has that."""
    characters = {character for character in text + _ASCII if character.isprintable()}
    if chosen:
        return _chosen(chosen, characters)
    if all(character.encode("cp1252", "ignore") for character in characters if character.isalpha()):
        return Fonts("Helvetica", "Helvetica-Bold")
    for regular, bold in _installed():
        if not _missing(face := _open(regular), characters):
            name = _embed(face, characters)
            return Fonts(name, _embed(_open(bold), characters) if bold else name)
    return _left_to_the_viewer()


def _chosen(path: Path, characters: set[str]) -> Fonts:
    from fontTools.ttLib import TTLibError

    try:
        face = _open(path)
        if missing := _missing(face, characters):
            raise InputError(str(path), None, f'this font has no "{missing[:8]}": choose another')
        name = _embed(face, characters)
    except (OSError, TTLibError, KeyError) as error:
        cause = getattr(error, "strerror", None) or "it is not a whole .ttf, .otf or .ttc file"
        raise InputError(str(path), None, f"cannot read this font: {cause}") from None
    return Fonts(name, name)


def _installed() -> Iterator[tuple[Path, Path | None]]:
    folders = (Path(os.path.expandvars(folder)).expanduser() for folder in _FOLDERS)
    files = {path.name: path for folder in folders for path in folder.rglob("*.[ot]t[fc]")}
    for regular, bold in _FAMILIES:
        if regular in files:
            yield files[regular], files.get(bold)


@functools.lru_cache(maxsize=8)
def _open(path: Path) -> Any:
    """Of the faces in a collection, the one with Taiwan's character forms."""
    from fontTools.ttLib import TTCollection, TTFont

    data = io.BytesIO(path.read_bytes())
    if data.getvalue()[:4] != b"ttcf":
        return TTFont(data, lazy=True)
    faces = TTCollection(data, lazy=True).fonts
    return next((f for f in faces if f["name"].getBestFamilyName().endswith(" TC")), faces[0])


def _missing(face: Any, characters: set[str]) -> str:
    known = face.getBestCmap() or {}
    return "".join(sorted(c for c in characters if c.isalpha() and ord(c) not in known))


def _embed(face: Any, characters: set[str]) -> str:
    """reportlab takes only TrueType outlines, and Noto's are cubic, so each glyph is redrawn."""
    from fontTools.fontBuilder import FontBuilder

    known, shapes = face.getBestCmap(), face.getGlyphSet()
    codes = sorted(code for code in map(ord, characters) if code in known)
    sources = {".notdef": shapes[face.getGlyphName(0)]}
    sources |= {f"u{code:04X}": shapes[known[code]] for code in codes}
    glyphs = {name: _quadratic(face, shape.name) for name, shape in sources.items()}
    original = face["name"].getDebugName(6) or "Font"
    name = f"{original}-{hashlib.sha256(str(codes).encode()).hexdigest()[:6]}"
    builder = FontBuilder(face["head"].unitsPerEm)
    builder.setupGlyphOrder(list(glyphs))
    builder.setupCharacterMap({code: f"u{code:04X}" for code in codes})
    builder.setupGlyf(glyphs)
    metrics = {n: (sources[n].width, getattr(glyph, "xMin", 0)) for n, glyph in glyphs.items()}
    builder.setupHorizontalMetrics(metrics)
    builder.setupHorizontalHeader(ascent=face["hhea"].ascent, descent=face["hhea"].descent)
    builder.setupNameTable({"familyName": name, "styleName": "Regular", "psName": name})
    builder.setupOS2(fsType=0)
    builder.setupPost()
    file = io.BytesIO()
    builder.save(file)
    file.seek(0)
    pdfmetrics.registerFont(ttfonts.TTFont(name, file))
    return name


@functools.lru_cache(maxsize=4096)
def _quadratic(face: Any, glyph: str) -> Any:
    from fontTools.pens.cu2quPen import Cu2QuPen
    from fontTools.pens.recordingPen import DecomposingRecordingPen
    from fontTools.pens.ttGlyphPen import TTGlyphPen

    shapes = face.getGlyphSet()
    outline, pen = DecomposingRecordingPen(shapes), TTGlyphPen(None)
    shapes[glyph].draw(outline)
    outline.replay(Cu2QuPen(pen, max_err=1, reverse_direction="CFF " in face))
    return pen.glyph()


def _left_to_the_viewer() -> Fonts:
    font = cidfonts.UnicodeCIDFont("MSung-Light")
    # reportlab pairs this Traditional Chinese font with the Simplified Chinese encoding.
    font.encodingName = "UniCNS-UCS2-H"
    pdfmetrics.registerFont(font)
    warning = (
        "No font here has these characters, so none is embedded, and some viewers and printers "
        'will leave gaps. Install one ("sudo apt install fonts-noto-cjk") and try again.'
    )
    return Fonts(font.fontName, font.fontName, warning)

"""TOML as people type it. No message here quotes the text, since any line may hold a secret."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from engine.text import InputError, plain
from pi_controller.settings.checks import SECRET_NAME

_ADVICE = 'write each setting once, as key = 12, key = true or key = "text"'

# Outside comments and quotes. tomllib needs memory by the square of a dotted key's length.
_LONGEST_WORD = 100
_DEEPEST = 8
_MOST_CHARACTERS = 20_000

# A quote that is never closed matches too, or the search would start again at each later one.
_COMMENT_OR_TEXT = re.compile(
    r"""(?sx) \#[^\n]*
    | "{3} (?: \\. | (?!"{3}). )*+ "{0,5}
    | '{3} (?: (?!'{3}). )*+ '{0,5}
    | " (?: \\[^\n] | [^"\n] )*+ "?
    | ' [^'\n]*+ '?"""
)
_BARE_SECRET = re.compile(rf"""(?i)(\b(?:{SECRET_NAME})["']?[ \t]*=[ \t]*)([+-]?\d[\w.:+-]*)""")
_CAPITAL_TRUTH = re.compile(r"(?im)^([^#=\n]+=[ \t]*)(true|false)\b")


def parse(text: str, source: str) -> dict[str, Any]:
    # The text is tried as typed first, since a path may really hold full-width characters.
    with suppress(InputError):
        return _parse(text, source)
    return _parse(_CAPITAL_TRUTH.sub(lambda m: m[1] + m[2].lower(), plain(text)), source)


def _parse(text: str, source: str) -> dict[str, Any]:
    # A PIN means its digits as typed. TOML would refuse 0123, and make 16 of 0x10.
    text = _BARE_SECRET.sub(r'\1"\2"', text)
    for line, excess in _excesses(text):
        raise InputError(source, line, f"{excess}: {_ADVICE}")
    try:
        return tomllib.loads(text)
    except ValueError as error:
        cause, _, place = str(error).rpartition(" (at ")
        found = re.match(r"line (\d+)", place)
        line = int(found[1]) if found else text.rstrip().count("\n") + 1
        if cause.startswith(("Cannot", "Duplicate")):  # These go on to quote a key.
            cause = "this is set twice"
        if text.split("\n")[line - 1].lstrip().startswith("```"):
            raise InputError(source, line, "remove each ``` line: it is no setting") from None
        raise InputError(source, line, f"{cause[:1].lower()}{cause[1:]}: {_ADVICE}") from None


def _excesses(text: str) -> Iterator[tuple[int, str]]:
    """What no settings file needs, and would cost too much to read."""
    bare = _COMMENT_OR_TEXT.sub(lambda found: "\n" * found[0].count("\n"), text)
    depth = size = 0
    for number, line in enumerate(re.sub(r"[ \t]+", "", bare).split("\n"), 1):
        for found in re.finditer(r"[^=,\[\]{}]+|.", line):
            word = found[0]
            depth += (word in ("[", "{")) - (word in ("]", "}"))
            size += len(word)
            if len(word) > _LONGEST_WORD:
                yield number, f"this key or number has over {_LONGEST_WORD} characters"
            if depth > _DEEPEST:
                yield number, f"over {_DEEPEST} brackets are open here"
            if size > _MOST_CHARACTERS:
                yield number, "there are far more keys and values than there are settings"


def key_lines(text: str) -> Iterator[tuple[str, int]]:
    """Each dotted key with its line, since `tomllib` keeps no places. No key has three parts."""
    section: list[str] = []
    for number, line in enumerate(plain(text).lower().split("\n"), 1):
        bare = re.sub(r"[\s\"']", "", line.partition("#")[0])
        if header := re.fullmatch(r"\[+([\w.-]+)\]+", bare):
            section = header[1][:_LONGEST_WORD].split(".")[:2]
            paths = [section]
        elif "=" in bare:
            outer, *inline = re.findall(r"(?:^|[{,])([^={,]*)=", bare) or [""]
            own = (section + outer[:_LONGEST_WORD].split("."))[:2]
            paths = [own, *([*own, key] for key in inline)]
        else:
            continue
        for path in paths:
            yield from ((".".join(path[:depth]), number) for depth in (1, 2))

"""Fits any text to the display's four characters, over time."""

import functools
import math
from collections.abc import Sequence

_WIDTH = 4
_WORD_S = 0.9
_SCROLL_S = 0.3
_NUDGE_S = 1e-6


def lettering(text: str, codes: tuple[str, ...], age: float) -> tuple[str, float]:
    """What the display shows `age` seconds in, and for how much longer. Fault codes follow."""
    pages = _pages(text, codes)
    if len(pages) == 1:
        return pages[0][0], math.inf
    # The nudge keeps rounding from landing just short of the page that is due.
    age = (age + _NUDGE_S) % sum(seconds for _, seconds in pages)
    for page, seconds in pages:
        if age < seconds:
            return page, seconds - age + _NUDGE_S
        age -= seconds
    return pages[0]


@functools.lru_cache(maxsize=64)
def _pages(text: str, codes: tuple[str, ...]) -> Sequence[tuple[str, float]]:
    if _fits(text):
        pages = [(text, 2 * _WORD_S)]
    elif all(map(_fits, text.split())):
        pages = [(word, _WORD_S) for word in text.split()]
    else:
        padded = text + " " * _WIDTH
        pages = [
            (padded[at : at + _WIDTH], _SCROLL_S if at else _WORD_S) for at in range(len(text))
        ]
    return pages + [(code, _WORD_S) for code in codes]


def _fits(text: str) -> bool:
    return len(text.replace(".", "")) <= _WIDTH

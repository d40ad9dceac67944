"""Every word that a player or an operator reads: one TOML file for each language."""

import functools
import tomllib
from collections.abc import Mapping
from pathlib import Path

from engine.text import read_text

_FOLDER = Path(__file__).parent
FALLBACK = "en"


@functools.cache
def languages() -> list[str]:
    return sorted(path.stem for path in _FOLDER.glob("*.toml"))


def language_for(tag: str) -> str | None:
    """Ours that is nearest: `zh-hant`, `zh_TW` and `zh` all mean zh-Hant."""
    tag = tag.lower().replace("_", "-")
    known = {language.lower(): language for language in languages()}
    related = (known[name] for name in known if name.split("-")[0] == tag.split("-")[0])
    return known.get(tag) or next(related, None)


@functools.cache
def catalogue(language: str) -> dict[str, str]:
    """Every text by its dotted key, with English wherever the language lacks one."""
    own = own_words(language)
    return own if language == FALLBACK else catalogue(FALLBACK) | own


def own_words(language: str) -> dict[str, str]:
    sections = tomllib.loads(read_text(_FOLDER / f"{language}.toml"))
    return {f"{name}.{key}": text for name in sections for key, text in sections[name].items()}


def say(key: str, language: str = FALLBACK, /, **values: object) -> str:
    return fill(catalogue(language), key, values)


def fill(words: Mapping[str, str], key: str, values: Mapping[str, object]) -> str:
    """The text for `key`. A value that is a key under `[name]` is translated too."""
    named = {name: words.get(f"name.{value}", value) for name, value in values.items()}
    return words[key].format_map(named)

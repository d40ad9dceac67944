"""Turns plain values into `Settings`, and says which key is wrong and what would be right."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec import inspect

from engine.text import InputError, plain, suggest
from hal.pi.devices import I2C_PINS, SPI_PIN
from hal.ports import BUTTONS
from pi_controller.settings.schema import Settings
from pi_controller.words import languages

_OTHER_SPI_PINS = (7, 8, 9, 11)
_TRUTH = {"true": True, "false": False}


class SettingError(InputError):
    """A wrong setting. Whoever knows the file finds its line by `keys`, the likeliest first."""

    def __init__(self, message: str, *keys: str) -> None:
        super().__init__("settings", None, message)
        self.keys = keys


@contextmanager
def blaming(key: str) -> Iterator[None]:
    """Makes a mistake in the file that a setting names a mistake in that setting."""
    try:
        yield
    except InputError as error:
        raise SettingError(f"{key}: {error}", key) from None


def to_settings(values: Mapping[str, Any]) -> Settings:
    """Checks each value on its own. `check_together` checks them against each other."""
    return msgspec.convert(_checked(values, inspect.type_info(Settings), ""), Settings)


def _checked(value: Any, kind: inspect.Type, key: str) -> Any:
    if isinstance(kind, inspect.Metadata):
        return _checked(value, kind.type, key)
    if isinstance(kind, inspect.StructType):
        return _checked_section(value, kind, key)
    if isinstance(kind, inspect.VarTupleType):
        if not isinstance(value, list | tuple):
            raise SettingError(f"{key} is {_shown(value)}, and must be a list such as [1, 2]", key)
        return [_checked(item, kind.item_type, key) for item in value]
    if isinstance(kind, inspect.IntType):
        return _checked_number(value, kind, key)
    word = plain(str(value)).strip().lower()
    if isinstance(kind, inspect.BoolType):
        if word not in _TRUTH:
            raise SettingError(f"{key} is {_shown(value)}, and must be true or false", key)
        return _TRUTH[word]
    if isinstance(kind, inspect.LiteralType):
        choices = {str(choice).lower(): choice for choice in kind.values}
        if word not in choices:
            raise SettingError(f"{key} is {_shown(value)}: {suggest(word, choices)}", key)
        return choices[word]
    if not isinstance(value, str):
        raise SettingError(f"{key} is {_shown(value)}, and must be text in quotes", key)
    return word if key == "game.mode" else value


def _checked_section(values: Any, kind: inspect.StructType, key: str) -> dict[str, Any]:
    if not isinstance(values, Mapping):
        raise SettingError(f"{key} is a section: write [{key}] with its keys below it", key)
    fields = {field.name: field.type for field in kind.fields}
    checked = {}
    for typed, value in values.items():
        name = typed.lower()
        inner = f"{key}.{name}".lstrip(".")
        if name not in fields:
            raise SettingError(f"unknown setting {inner}: {_nearest(inner, name, fields)}", inner)
        if name in checked:
            raise SettingError(f"{inner} is set twice: remove one", inner)
        checked[name] = _checked(value, fields[name], inner)
    return checked


def _nearest(key: str, name: str, siblings: Mapping[str, object]) -> str:
    everything = msgspec.to_builtins(Settings())
    sections = {section: keys for section, keys in everything.items() if isinstance(keys, dict)}
    misplaced = [f"{section}.{name}" for section, keys in sections.items() if name in keys]
    return suggest(key, misplaced or [key.removesuffix(name) + other for other in siblings])


def _checked_number(value: Any, kind: inspect.IntType, key: str) -> int:
    text = plain(str(value)).strip()
    if not re.fullmatch(r"[+-]?[0-9]{1,30}(\.0*)?", text):
        raise SettingError(f"{key} is {_shown(value)}, and must be a whole number", key)
    number = int(text.partition(".")[0])
    if kind.ge is not None and number < kind.ge:
        raise SettingError(f"{key} is {number}, and the least allowed is {kind.ge}", key)
    if kind.le is not None and number > kind.le:
        raise SettingError(f"{key} is {number}, and the most allowed is {kind.le}", key)
    return number


def _shown(value: Any) -> str:
    return msgspec.json.encode(value).decode()[:60]


def check_together(settings: Settings) -> None:
    for die, faces in msgspec.structs.asdict(settings.dice).items():
        if not faces:
            raise SettingError(f"dice.{die} is empty, and a die needs a face", f"dice.{die}")
    if settings.console.locked and not settings.console.code:
        raise SettingError("console.code is empty, and a locked console needs one", "console.code")
    if not (settings.board.fitted or settings.console.fitted):
        message = "neither the board nor the console is fitted: set one of them true"
        raise SettingError(message, "board.fitted")
    if (language := settings.game.language) not in languages():
        message = f'game.language is "{language}": {suggest(language, languages())}'
        raise SettingError(message, "game.language")
    owners: dict[int, tuple[str, str]] = {}
    for pin, user, key in _pins_in_use(settings):
        if pin in owners:
            other, other_key = owners[pin]
            message = f"{user} and {other} both use GPIO{pin}: give one of them another pin"
            raise SettingError(message, key, other_key)
        owners[pin] = user, key


def _pins_in_use(settings: Settings) -> Iterator[tuple[int, str, str]]:
    """Each GPIO that a fitted part takes, what takes it, and the key that says so."""
    console, named = settings.console, []
    if settings.lights.fitted:
        named.append("pixels")
        if settings.pins.pixels == SPI_PIN:
            yield from ((pin, "the pixels' SPI bus", "pins.pixels") for pin in _OTHER_SPI_PINS)
    if console.fitted:
        named += [*BUTTONS, "piezo"] if console.piezo else BUTTONS
        if console.display:
            yield from ((pin, "the display's I2C bus", "console.display") for pin in I2C_PINS)
    for name in named:
        yield getattr(settings.pins, name), f"pins.{name}", f"pins.{name}"
    if settings.has_sensors:
        for channel, pin in enumerate(settings.board.pins):
            yield pin, f"sensor {channel} of board.pins", "board.pins"

"""The settings as a TOML file."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect

from engine.text import InputError, plain, read_text
from pi_controller.settings.checks import SettingError, check_together, to_settings
from pi_controller.settings.schema import Settings

_PATH_KEYS = ("board.maze", "board.map", "moose.deck", "system.data")


def load_settings(
    path: Path | str, check: Callable[[Settings], object] = check_together
) -> Settings:
    """Reads a settings file. A `SettingError`, from `check` too, is given its line."""
    text = read_text(path)
    try:
        settings = to_settings(_parsed(text, str(path)))
        for key in _PATH_KEYS:
            section, name = key.split(".")
            value = getattr(getattr(settings, section), name)
            settings = with_setting(settings, key, value, Path(path).parent)
        check(settings)
    except SettingError as error:
        lines = dict(_key_lines(text))
        line = next((lines[key] for key in error.keys if key in lines), 1)
        raise InputError(str(path), line, error.message) from None
    return settings


def with_setting(settings: Settings, key: str, value: Any, folder: Path = Path()) -> Settings:
    """`settings` with a dotted key changed, or part of a section. A path starts at `folder`."""
    values, key = msgspec.to_builtins(settings), str(key).lower()
    section, dot, name = key.partition(".")
    if not (isinstance(values.get(section), dict) and (dot or isinstance(value, Mapping))):
        return to_settings(values | {section: {name: value} if dot else value})
    if not dot:
        for inner, each in value.items():
            settings = with_setting(settings, f"{section}.{inner}", each, folder)
        return settings
    if isinstance(value, str) and isinstance(values[section].get(name), tuple):
        value = re.findall(r"\w+", plain(value))
    if key in _PATH_KEYS and value and not (key == "board.maze" and _is_bare_name(str(value))):
        value = str((folder / Path(str(value)).expanduser()).absolute())
    values[section][name] = value
    return to_settings(values)


def _is_bare_name(maze: str) -> bool:
    return not re.search(r"[./\\]", maze)


def _parsed(text: str, source: str) -> dict[str, Any]:
    # The text is tried as typed first, since a path may really hold full-width characters.
    mended = re.sub(
        r"(?im)^([^#=\n]+=\s*)(true|false)\b", lambda m: m[1] + m[2].lower(), plain(text)
    )
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        pass
    try:
        return tomllib.loads(mended)
    except (ValueError, RecursionError) as error:
        cause, _, place = str(error).partition(" (at ")
        found = re.match(r"line (\d+)", place)
        line = int(found[1]) if found else text.rstrip().count("\n") + 1
        advice = 'write each setting once, as key = 12, key = true or key = "text"'
        raise InputError(source, line, f"{cause[:1].lower()}{cause[1:]}: {advice}") from None


def _key_lines(text: str) -> Iterator[tuple[str, int]]:
    """Each dotted key with its line, since `tomllib` keeps no places."""
    section: list[str] = []
    for number, line in enumerate(plain(text).lower().split("\n"), 1):
        bare = re.sub(r"[\s\"']", "", line.partition("#")[0])
        if header := re.fullmatch(r"\[+([\w.-]+)\]+", bare):
            section = header[1].split(".")
            paths = [section]
        elif "=" in bare:
            outer, *inline = re.findall(r"(?:^|[{,])([^={,]*)=", bare) or [""]
            own = section + outer.split(".")
            paths = [own, *([*own, key] for key in inline)]
        else:
            continue
        for path in paths:
            yield from ((".".join(path[:depth]), number) for depth in range(1, len(path) + 1))


def format_settings(settings: Settings) -> str:
    """A settings file that holds every key, each with its comment."""
    return "\n".join(_lines(settings)) + "\n"


def _lines(section: msgspec.Struct) -> Iterator[str]:
    kind = inspect.type_info(type(section))
    assert isinstance(kind, inspect.StructType)
    yield f"# {type(section).__doc__}"
    for field in kind.fields:
        value = getattr(section, field.name)
        if isinstance(value, msgspec.Struct):
            yield from ("", f"[{field.name}]", *_lines(value))
            continue
        if isinstance(field.type, inspect.Metadata) and field.type.extra_json_schema:
            description = field.type.extra_json_schema["description"]
            yield from ("", f"# {description}{_allowed(field.type.type)}")
        written = msgspec.json.format(msgspec.json.encode(value), indent=0).decode()
        yield f"{field.name} = {written}"


def _allowed(kind: inspect.Type) -> str:
    if isinstance(kind, inspect.LiteralType):
        return f" ({', '.join(map(str, kind.values))})"
    if isinstance(kind, inspect.IntType) and kind.ge != kind.le:
        return f" ({kind.ge} to {kind.le})"
    return ""

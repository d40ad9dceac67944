"""A copy of the last settings that worked, and of the files that they name, to boot from."""

import logging
import re
import shutil
import zlib
from contextlib import suppress
from pathlib import Path

from engine.text import InputError, read_text
from pi_controller.core.checks import check_parts, check_settings
from pi_controller.settings import Settings, format_settings, load_settings, with_setting
from pi_controller.store import data_folder
from pi_controller.store.whole_file import write_whole

_SETTINGS = "whacky.toml"
_AS_TYPED = "as-typed.toml"
_END = "# end"
_SERVICES_FOLDER = Path("/var/lib/whacky")
# The settings hold the operator's PIN.
_PRIVATE = 0o600

_log = logging.getLogger(__name__)


def load_or_fall_back(path: Path, folder: Path) -> tuple[Settings, InputError | None]:
    """The settings at `path`, which are then kept in `folder`; or the kept ones, and the mistake.

    With no copy the mistake is raised: defaults could drive pins that are wired to something else.
    """
    try:
        text = read_text(path)
        _refuse_if_cut_short(text, path, folder)
        settings = load_settings(path, check_settings)
    except InputError as mistake:
        try:
            return load_settings(folder / _SETTINGS, check_parts), mistake
        except InputError:
            raise mistake from None
    try:
        # An empty file is worth no copy, and there may be one here that could not be read.
        if _outline(text) or _is_ended(text):
            _keep(settings, folder)
            _write(folder / _AS_TYPED, text.encode())
    except OSError as error:
        _log.warning("The last good settings cannot be kept in %s: %s", folder, error.strerror)
    return settings, None


def _refuse_if_cut_short(text: str, path: Path, folder: Path) -> None:
    """A file that is cut at a line's end is still TOML, so it is held against the last good one."""
    try:
        kept = load_settings(folder / _SETTINGS, check_parts)
        # The first release kept only the copy that lists every key.
        typed = folder / _AS_TYPED
        before = read_text(typed) if typed.exists() else format_settings(kept)
    except (InputError, OSError):
        return
    keys, keys_before = _outline(text), _outline(before)
    lacks_keys = len(keys) < len(keys_before) and keys == keys_before[: len(keys)]
    ends_in_a_number = before.startswith(text) and before[len(text) :][:1].isdigit()
    if (lacks_keys or ends_in_a_number) and not _is_ended(text):
        raise InputError(
            str(path),
            text.rstrip().count("\n") + 1,
            f"the file is {'cut short' if text.strip() else 'empty'}: copy {folder / _SETTINGS}"
            f' over it, or add a last line "{_END}" if you meant that',
        )


def _outline(text: str) -> list[str]:
    """The sections and keys in their order, without the values, which an edit may have changed."""
    return re.findall(r"(?m)^[ \t]*(\[[\w. ]+\]|[\w.]+(?=[ \t]*=))", text)


def _is_ended(text: str) -> bool:
    return text.rstrip().endswith(_END)


def _keep(settings: Settings, folder: Path) -> None:
    """A power cut leaves the old copy or the new: files are named by content, the settings last."""
    named = {
        "board.maze": settings.board.maze,
        "board.map": settings.board.map if settings.board.fitted else "",
        "moose.deck": settings.moose.deck,
    }
    in_use = set()
    for key, value in named.items():
        if (original := Path(value)).is_absolute():
            data = original.read_bytes()
            copy = folder / f"copy-{zlib.crc32(data):08x}" / original.name
            _write(copy, data)
            in_use.add(copy.parent)
            settings = with_setting(settings, key, str(copy))
    _write(folder / _SETTINGS, format_settings(settings).encode())
    for stale in set(folder.glob("copy-*")) - in_use:
        shutil.rmtree(stale)


def _write(path: Path, data: bytes) -> None:
    if path.exists() and path.read_bytes() == data:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, data, _PRIVATE)


def kept_settings() -> Settings | None:
    """The last good ones, in the service's folder or else the user's own."""
    for folder in (_SERVICES_FOLDER, data_folder(Settings())):
        with suppress(InputError):
            return load_settings(folder / "last-good" / _SETTINGS, check_parts)
    return None

"""One zip with all that is needed to look into a fault, and no secret."""

import io
import platform
import re
import subprocess
import time
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from importlib.metadata import distributions
from pathlib import Path

import msgspec

from engine.text import InputError
from hal.pi.computer import pi_model
from pi_controller import __version__
from pi_controller.core.recording import Logged
from pi_controller.settings import Settings, format_settings
from pi_controller.settings.file import without_secrets
from pi_controller.settings.schema import SECRETS
from pi_controller.simulation.replay import MANIFEST, Stretch
from pi_controller.store import StoreError, read_history, tape

_LOG_LINES = 1000


def support_zip(settings: Settings | None, data_folder: Path, doctors_report: str) -> bytes:
    """With no `settings`, they could not be read. The file itself is never copied."""
    recording = dict(_recording(data_folder))
    texts = {
        MANIFEST: _json({"version": 1, "whacky": __version__, "made": time.strftime("%F %T")}),
        "versions.txt": _versions(),
        "doctor.txt": _without_secrets(doctors_report, settings),
        "history.json": _history(data_folder),
        "log.txt": _without_secrets(_own_log(recording), settings),
        "journal.txt": _without_secrets(_journal(), settings),
    }
    if settings:
        texts["settings.toml"] = format_settings(without_secrets(settings))
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, text in texts.items():
            archive.writestr(name, text.encode(errors="replace"), zipfile.ZIP_DEFLATED)
        for name, data in recording.items():
            archive.writestr(f"{tape.FOLDER_NAME}/{name}", data)
    return packed.getvalue()


def _recording(data_folder: Path) -> Iterator[tuple[str, bytes]]:
    for path in tape.stretch_files(data_folder):
        with suppress(FileNotFoundError):  # The board has just dropped its oldest.
            yield path.name, path.read_bytes()


def _versions() -> str:
    system = [f"Python {platform.python_version()}", platform.platform(), pi_model() or "no Pi"]
    packages = sorted({f"{each.name} {each.version}" for each in distributions()}, key=str.lower)
    return "\n".join([f"whacky {__version__}", *system, "", *packages, ""])


def _history(data_folder: Path) -> str:
    try:
        return _json(read_history(data_folder))
    except StoreError as error:
        return _json({"error": str(error)})


def _own_log(recording: dict[str, bytes]) -> str:
    lines: list[str] = []
    for name, data in reversed(recording.items()):
        with suppress(InputError):
            found = Stretch(name, data).lines() if len(lines) < _LOG_LINES else ()
            lines[:0] = [line.text for line in found if isinstance(line, Logged)]
    return "".join(f"{line}\n" for line in lines[-_LOG_LINES:])


def _journal() -> str:
    """It has what the program could not say itself, such as the watchdog's kill."""
    command = ["journalctl", "--unit=whacky", f"--lines={_LOG_LINES}", "--output=short-iso"]
    try:
        done = subprocess.run(command, capture_output=True, timeout=20)
    except (OSError, subprocess.TimeoutExpired) as error:
        return f"The journal cannot be read: {error}\n"
    return (done.stdout + done.stderr).decode(errors="replace")


def _without_secrets(text: str, settings: Settings | None) -> str:
    """The first release could quote a secret in its log, after the name of its key."""
    text = re.sub(f"({'|'.join(map(re.escape, SECRETS))}) is .*", r"\1 is (left out)", text)
    pin = settings.web.pin.strip() if settings else ""
    # Taking a short one out of every date would only show what it is.
    return re.sub(rf"(?<!\w){re.escape(pin)}(?!\w)", "(left out)", text) if len(pin) > 4 else text


def _json(value: object) -> str:
    return msgspec.json.format(msgspec.json.encode(value)).decode() + "\n"

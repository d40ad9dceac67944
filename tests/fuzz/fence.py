"""Keeps a target inside its scratch folder, whatever file or port its input names."""

import errno
import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

_BUILT_IN_DATA = (
    "engine/whacky/mazes",
    "engine/moose/forest.deck",
    "hal/pi/overlays.txt",
    "pi_controller/words",
)
_OPENINGS = ("open", "os.listdir", "os.scandir", "os.mkdir", "sqlite3.connect")
_NEVER = ("socket.__new__", "subprocess.Popen", "os.system")


class Fence:
    """While it is entered, any other file is denied, as if it were another user's."""

    def __init__(self, folder):
        self._folder = folder.resolve()
        self._up = False
        sys.addaudithook(self._audit)

    def __enter__(self):
        self._up = True

    def __exit__(self, *_):
        self._up = False

    def _audit(self, event, arguments):
        if not self._up:
            return
        if event in _NEVER:
            raise AssertionError(f"a parser tried {event}")
        if event in _OPENINGS and not self._allows(event, *arguments):
            raise PermissionError(errno.EACCES, "outside the fuzzer's folder")

    def _allows(self, event, name, *how):
        caller = sys._getframe(2).f_globals["__name__"]
        # Python loads its own code, and removes a temporary folder by names relative to it.
        if isinstance(name, int) or caller.startswith(("importlib", "_frozen", "shutil")):
            return True
        name = os.fsdecode(name)
        path = Path(os.path.realpath(name.removeprefix("file:") if "sqlite" in event else name))
        reading = event != "open" or not how[1] & (os.O_WRONLY | os.O_RDWR)
        built_in = any(path.is_relative_to(ROOT / data) for data in _BUILT_IN_DATA)
        return path.is_relative_to(self._folder) or (built_in and reading)

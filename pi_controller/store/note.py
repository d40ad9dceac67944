"""What is noted outside a data folder: that it has had a database, and which was used last."""

import logging
import secrets
import zlib
from contextlib import suppress
from pathlib import Path

from pi_controller.store.whole_file import write_whole

_log = logging.getLogger(__name__)


class Note:
    """An empty mount point looks like a first start, and a database on it like the real one."""

    def __init__(self, notes: Path, database: Path) -> None:
        self._database = database.absolute()
        self._path = notes / f"{zlib.crc32(bytes(self._database.parent)):08x}"
        self._id_path = self._path.with_suffix(".id")
        self._ids = [""]
        """The one that was noted at the boot, and then each that has been noted since."""
        with suppress(OSError, UnicodeError):
            self._ids = [self._id_path.read_text(encoding="ascii")]

    def exists(self) -> bool:
        return self._path.exists()

    def new_ids(self) -> list[str]:
        """A database's own, and the one that a read-only root will bring back at the next boot."""
        return [secrets.token_hex(8), self._ids[0]]

    def names(self, ids: list[str]) -> bool:
        return ids[:1] == self._ids[-1:]

    def names_another(self, ids: list[str]) -> bool:
        """What the first release made has no ids, and cannot be judged."""
        return bool(ids and self._ids[0]) and set(ids).isdisjoint(self._ids)

    def leave(self, ids: list[str]) -> None:
        self._ids.append(ids[0])
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            if not self.exists():
                write_whole(self._path, bytes(self._database) + b"\n", 0o644)
            write_whole(self._id_path, ids[0].encode(), 0o644)
        except OSError as error:
            _log.warning("Cannot note in %s that games are kept: %s", self._path, error.strerror)

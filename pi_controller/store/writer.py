"""The store as the controller sees it: saving never waits and never fails."""

import errno
import logging
import os
import sqlite3
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

import msgspec

from pi_controller.store import database
from pi_controller.store.batch import Batch, EndedGame
from pi_controller.store.database import DamagedError, NewerError, StoreError
from pi_controller.store.statistics import documents

# A flurry of presses shares one commit, which spares the SD card. A save must start in 250 ms.
GATHER_S = 0.1
# The whole file is checked once, when play pauses, so that start-up never waits for it.
CHECK_AFTER_S = 30.0
# A disk that hangs must not hold up the shutdown.
_CLOSE_S = 10.0

_Document = TypeVar("_Document")
_log = logging.getLogger(__name__)


class Problem(NamedTuple):
    """The disk fails, a damaged database was moved aside, or a newer one is left untouched."""

    kind: Literal["disk", "damaged", "newer"]
    detail: str


class Store:
    """Keeps named documents, results and counters. Made by `open_store`."""

    def __init__(self, folder: Path, *, threaded: bool) -> None:
        self.folder = folder
        self.problem: Problem | None = None
        """`disk` clears at the next good write. The other kinds last until the next start."""
        self.failing = False
        """The simulator's fault: while it is set, every write fails."""
        self.slow = False
        """The simulator's fault: while it is set, every write waits."""
        self._path = folder / database.FILE_NAME
        self._lasting_problem: Problem | None = None
        self._damage: DamagedError | None = None
        self._never_written = False
        self._connection: sqlite3.Connection | None = None
        self._lock = threading.Lock()
        self._latest: dict[str, object] = self._read_documents()
        self._waiting = Batch()
        self._wanted = threading.Event()
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None
        if threaded:
            self._thread = threading.Thread(target=self._write_for_ever, name="store", daemon=True)
            self._thread.start()
        self.retry()

    def load(self, name: str, kind: type[_Document]) -> _Document | None:
        """The newest value saved under this name. One that is not a `kind` is set aside."""
        if name not in self._latest:
            return None
        try:
            return msgspec.json.decode(msgspec.json.encode(self._latest[name]), type=kind)
        except Exception as error:  # A document's own checks may raise anything.
            _log.warning('The saved "%s" cannot be used, and is set aside: %s', name, error)
            self.set_aside(name)
            return None

    def set_aside(self, name: str) -> None:
        """Keeps a document that cannot be used for a person to look at, and stops loading it."""
        with self._lock:
            if name in self._latest:
                self._waiting.set_aside[name] = msgspec.json.encode(self._latest.pop(name))
                self._waiting.documents.pop(name, None)
        self.retry()

    def save(
        self,
        documents: Mapping[str, object],
        result: EndedGame | None = None,
        counts: Mapping[str, int] | None = None,
    ) -> None:
        """All of it is saved, or none. Values are encoded later, so they must never change."""
        with self._lock:
            self._latest.update(documents)
            self._waiting.documents.update(documents)
            if counts:
                self._waiting.counts.update(counts)
            if result:
                self._waiting.add_game(result, time.time())
        self.retry()

    def retry(self) -> None:
        """Writes whatever is unsaved."""
        if self._thread is None:
            if not (self._closing.is_set() or self.slow):
                self._write()
        elif not self._wanted.is_set():
            self._wanted.set()

    def close(self) -> None:
        """Writes what is left. Anything saved after this is dropped."""
        self.retry()
        self._closing.set()
        if self._thread is None:
            self._disconnect()
        else:
            self._wanted.set()
            self._thread.join(_CLOSE_S)

    def _read_documents(self) -> dict[str, object]:
        try:
            with database.reading(self.folder) as connection:
                return {name: msgspec.Raw(json) for name, json in documents(connection).items()}
        except StoreError as error:
            self._note(error)
            return {}

    def _write_for_ever(self) -> None:
        checked = closing = False
        while not closing:
            if not self._wanted.wait(None if checked else CHECK_AFTER_S):
                checked = self._check()
            self._closing.wait(GATHER_S)
            self._wanted.clear()
            closing = self._closing.is_set()
            self._write()
        self._disconnect()

    def _check(self) -> bool:
        """Looks for damage in parts that saving never reads. It gives way to any save."""
        if self._connection is None:
            return False
        self._connection.set_progress_handler(self._wanted.is_set, 1000)
        try:
            with database.explained(self._path):
                (verdict,) = self._connection.execute("PRAGMA quick_check(1)").fetchone()
            if verdict != "ok":
                raise DamagedError(f"{self._path}: the database is malformed")
        except DamagedError as error:
            self._note(error)
        except StoreError:
            return False
        finally:
            self._connection.set_progress_handler(None, 0)
        return True

    def _write(self) -> None:
        if self.problem and self.problem.kind == "newer":
            return
        with self._lock:
            batch, self._waiting = self._waiting, Batch()
        try:
            try:
                self._commit(batch)
            except DamagedError as error:
                self._note(error)
                self._commit(batch)
        except StoreError as error:
            self._note(error)
            self._disconnect()
            with self._lock:
                batch.absorb(self._waiting)
                self._waiting = batch
        else:
            self.problem, self._never_written = self._lasting_problem, False

    def _commit(self, batch: Batch) -> None:
        with database.explained(self._path):
            if self.failing:
                raise OSError(errno.EIO, os.strerror(errno.EIO))
            if self._damage:
                self._start_afresh(batch)
            if self._connection is None:
                durable = self._thread is not None
                self._connection = database.connect_to_write(self._path, durable=durable)
            batch.commit(self._connection)

    def _start_afresh(self, batch: Batch) -> None:
        self._disconnect()
        aside = database.move_aside(self._path)
        self._lasting_problem = Problem("damaged", f"{self._damage}; it is kept as {aside.name}")
        self._damage, self._never_written = None, True
        with self._lock:
            batch.documents = self._latest | batch.documents

    def _note(self, error: StoreError) -> None:
        # If even a new database is damaged, the disk is to blame, and more would only fill it.
        if isinstance(error, DamagedError) and not self._never_written:
            self._damage = error
            self.problem = Problem("damaged", str(error))
        else:
            self.problem = Problem("newer" if isinstance(error, NewerError) else "disk", str(error))

    def _disconnect(self) -> None:
        if self._connection is not None:
            with suppress(sqlite3.Error):
                self._connection.close()
            self._connection = None


def open_store(folder: Path, *, threaded: bool = True) -> Store:
    """Never raises: see `Store.problem`. With no thread it writes at once, and does not sync."""
    return Store(Path(folder), threaded=threaded)

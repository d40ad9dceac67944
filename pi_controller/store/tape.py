"""The recording's files: one for each stretch, of JSON lines in gzip, within a fixed size.

They are appended to and never synced, so they outlive a crash, cost the card almost nothing, and
lose only their last seconds to a power cut.
"""

import logging
import os
import queue
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

FOLDER_NAME = "recording"
MOST_BYTES = 8 << 20
LEAST_A_FILE = 4096

_SUFFIX = ".jsonl.gz"
_GZIP = 31
_END_OF_A_WRITE = b"\0\0\xff\xff"
_MOST_WAITING = 64
_MOST_RAW_BYTES = 16 << 20
_CLOSE_S = 2.0

_Lines = Callable[[], Iterable[bytes]]
_log = logging.getLogger(__name__)


class Tape:
    """Takes lines without ever waiting or failing. They are made on its own thread."""

    def __init__(self, data_folder: Path, *, threaded: bool) -> None:
        self._failed = self._overflowed = False
        self._has_warned = False
        self._folder = data_folder / FOLDER_NAME
        self._path, self._packer = Path(), zlib.compressobj()
        self._waiting: queue.Queue[tuple[_Lines, bool] | None] = queue.Queue(_MOST_WAITING)
        self._thread = threading.Thread(target=self._write_for_ever, name="tape", daemon=True)
        if threaded:
            self._thread.start()

    @property
    def torn(self) -> bool:
        """Whether some lines were lost, so that only a new stretch can be added."""
        return self._failed or self._overflowed

    def add(self, lines: _Lines, new_stretch: bool) -> None:
        if not self._thread.is_alive():
            self._write(lines, new_stretch)
        elif new_stretch or not self._overflowed:
            self._overflowed = self._waiting.qsize() >= _MOST_WAITING - 1
            if not self._overflowed:
                self._waiting.put((lines, new_stretch))

    def close(self) -> None:
        if self._thread.is_alive():
            self._waiting.put(None)
            self._thread.join(_CLOSE_S)

    def _write_for_ever(self) -> None:
        while work := self._waiting.get():
            self._write(*work)

    def _write(self, lines: _Lines, new_stretch: bool) -> None:
        try:
            if new_stretch:
                self._begin_a_file()
            if not self._failed:
                text = b"".join(line + b"\n" for line in lines())
                # If somebody has removed the file, the rest of it would be of no use.
                with self._path.open("xb" if new_stretch else "r+b") as file:
                    file.seek(0, os.SEEK_END)
                    file.write(self._packer.compress(text) + self._packer.flush(zlib.Z_SYNC_FLUSH))
        except Exception as error:
            if not self._has_warned:
                _log.warning("The recording cannot be written: %r", error)
            self._failed = self._has_warned = True

    def _begin_a_file(self) -> None:
        # With no parents: a data folder that has yet to come must not be made here.
        self._folder.mkdir(exist_ok=True)
        files, room = stretch_files(self._folder.parent), MOST_BYTES
        number = int(files[-1].name.removesuffix(_SUFFIX)) + 1 if files else 1
        for path in reversed(files):
            room -= max(path.stat().st_size, LEAST_A_FILE)
            if room < 0:
                path.unlink()
        self._path = self._folder / f"{number:09}{_SUFFIX}"
        self._packer, self._failed = zlib.compressobj(3, wbits=_GZIP, memLevel=5), False


def stretch_files(data_folder: Path) -> list[Path]:
    """Oldest first. They are numbered, since a Pi's date can be wrong."""
    return sorted((data_folder / FOLDER_NAME).glob("[0-9]" * 9 + _SUFFIX))


def lines_in(packed: bytes) -> Iterator[bytes]:
    """Its whole lines. A torn last write is passed over, and any other damage is a `ValueError`."""
    unpacker, room = zlib.decompressobj(_GZIP), min(_MOST_RAW_BYTES, (1 << 20) + 100 * len(packed))
    *writes, rest = packed.split(_END_OF_A_WRITE)
    begun = b""
    for piece in (*(each + _END_OF_A_WRITE for each in writes), rest):
        try:
            text = unpacker.decompress(piece, room + 1)
        except zlib.error as error:
            if piece is rest:
                return
            raise ValueError(str(error)) from None
        if (room := room - len(text)) < 0:
            raise ValueError("it unpacks to more than any recording")
        # Zeros after a torn write unpack too, into nonsense.
        if piece is not rest or unpacker.eof:
            *lines, begun = (begun + text).split(b"\n")
            yield from lines

"""The recording's files: one for each stretch, of JSON lines in gzip, within a fixed size.

They are appended to and never synced, so they outlive a crash, cost the card almost nothing, and
lose only their last seconds to a power cut.
"""

import logging
import queue
import threading
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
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
        self.torn = False
        """Some lines were lost, so only a new stretch can be added."""
        self._has_failed = False
        self._folder = data_folder / FOLDER_NAME
        self._path, self._packer = Path(), zlib.compressobj()
        self._waiting: queue.Queue[tuple[_Lines, bool] | None] = queue.Queue(_MOST_WAITING)
        self._thread = threading.Thread(target=self._write_for_ever, name="tape", daemon=True)
        if threaded:
            self._thread.start()

    def add(self, lines: _Lines, new_stretch: bool) -> None:
        if not self._thread.is_alive():
            self._write(lines, new_stretch)
        elif self._waiting.qsize() < _MOST_WAITING - 1:
            self._waiting.put((lines, new_stretch))
        else:
            self.torn = True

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
            if not self.torn:
                text = b"".join(line + b"\n" for line in lines())
                with self._path.open("ab") as file:
                    file.write(self._packer.compress(text) + self._packer.flush(zlib.Z_SYNC_FLUSH))
        except Exception as error:
            if not self._has_failed:
                _log.warning("The recording cannot be written: %r", error)
            self.torn = self._has_failed = True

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
        self._packer, self.torn = zlib.compressobj(3, wbits=_GZIP, memLevel=5), False


def stretch_files(data_folder: Path) -> list[Path]:
    """Oldest first. They are numbered, since a Pi's date can be wrong."""
    return sorted((data_folder / FOLDER_NAME).glob("[0-9]" * 9 + _SUFFIX))


def lines_in(packed: bytes) -> Iterator[bytes]:
    """Its whole lines, up to where a power cut may have left rubbish."""
    unpacker, text = zlib.decompressobj(_GZIP), bytearray()
    most = min(_MOST_RAW_BYTES, (1 << 20) + 100 * len(packed))
    *writes, rest = packed.split(_END_OF_A_WRITE)
    with suppress(zlib.error):
        for piece in (*(each + _END_OF_A_WRITE for each in writes), rest):
            unpacked = unpacker.decompress(piece, most + 1 - len(text))
            if len(text) + len(unpacked) > most:
                raise ValueError("it unpacks to more than any recording")
            # Zeros after a torn write unpack too, into nonsense.
            text += unpacked if piece is not rest or unpacker.eof else b""
    return iter(bytes(text).split(b"\n")[:-1])

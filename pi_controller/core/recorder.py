"""Keeps what the core was given, so that a fault in the hall can be replayed on a desk."""

import logging
import math
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress

import msgspec

from engine.text import InputError, read_text
from engine.whacky.dice import Dice
from hal.alarm import Alarm
from hal.ports import Clock
from pi_controller import __version__
from pi_controller.core.checkpoint import Checkpoints
from pi_controller.core.recording import Faults, Logged, Note, Opening, Sent, Setup, Turn, check_of
from pi_controller.faults import Fault
from pi_controller.games.api import Push
from pi_controller.layout import Layout
from pi_controller.settings import Settings
from pi_controller.settings.file import without_secrets
from pi_controller.store import Store
from pi_controller.store.tape import Tape

_WRITE_EVERY_S = 0.5
# An idle board's turns would wear the card out and push the day's play off the tape. They are
# written only for a while after somebody has played, and for a fault now and then.
_AFTER_PLAY_S = 60.0
_BETWEEN_IDLE_FAULTS_S = 3600.0
_MOST_UNWRITTEN = 1000
_MOST_IN_A_STRETCH = 5000
_MOST_LOGGED = 200

_log = logging.getLogger(__name__)

Facts = Callable[[], dict[str, object] | None]
"""The state now, as values that never change; or None while it holds a secret."""


class Recorder:
    """Notes each input, and does the rest later: a press costs it two appends."""

    def __init__(
        self,
        settings: Settings,
        layout: Layout,
        clock: Clock,
        store: Store,
        dice: Dice,
        facts: Facts,
    ) -> None:
        self._clock, self._store, self._dice = clock, store, dice
        self._facts = facts
        self.checkpoints = Checkpoints({}, {})
        self._setup = Setup(without_secrets(settings), layout, _text_of(settings.moose.deck))
        self._tape = Tape(store.folder, threaded=store.threaded)
        self._alarm = Alarm(clock, self._look)
        self.log: deque[str] = deque(maxlen=_MOST_LOGGED)
        """Lines of the log, from any thread, to be written with the next turns."""
        self._opening: Opening | None = None
        self._inputs: list[Note] = []
        self._turns: list[tuple[float, list[Note]]] = []
        self._now = clock.now()
        self._looked_at = self._written = 0
        self._game: object = None
        self._faults: tuple[Fault, ...] = ()
        self._writes_until = self._fault_written_at = -math.inf
        self._whole = self._given_up = False

    def note(self, heard: Note, now: float) -> None:
        if self._dice.loaded and not self._inputs:
            self._inputs.append(self._dice.loaded)
        self._inputs.append(heard)
        self._now = now

    def end_turn(self, faults: tuple[Fault, ...], now: float) -> None:
        if faults != self._faults:
            self._faults = faults
            self._inputs.append(Faults(faults))
        self._turns.append((now, self._inputs))
        self._inputs = []
        self._alarm.no_later_than(now + _WRITE_EVERY_S)

    def begin_stretch(self, now: float, boot: bool = False) -> None:
        """Starts from the state as it is, which it must after any change that was no input."""
        self._turns, self._looked_at, self._written, self._whole = [], 0, 0, False
        if self._given_up or self._facts() is None:
            return
        try:
            date, dice = time.strftime("%Y-%m-%d %H:%M:%S"), self._dice.random.getstate()
            core = self.checkpoints.take()
        except Exception:
            _log.exception("The recording cannot go on.")
            self._given_up = True
            return
        self._opening = Opening(
            1, __version__, now, date, boot, self._setup, self._faults, dice, core
        )
        self._whole = True
        if boot:
            self._writes_until = now + _AFTER_PLAY_S

    def write(self) -> None:
        """Hands all that it has to the tape. A turn that never ended is one that crashed."""
        if not self._whole or self._store.obstacle or not self._store.is_read:
            return
        opening, turns, crashed = self._opening, self._turns, (self._now, self._inputs)
        facts = None if self._inputs else self._facts()
        log = [self.log.popleft() for _ in range(len(self.log))]
        self._opening, self._turns, self._looked_at = None, [], 0
        self._written += len(turns)

        def lines() -> Iterator[object]:
            yield from [opening] if opening else ()
            yield from (Turn(now, _named(inputs)) for now, inputs in turns)
            yield from [Turn(crashed[0], _named(crashed[1]), True)] if crashed[1] else ()
            yield from [check_of(facts)] if facts else ()
            yield from (Logged(line.encode(errors="replace").decode()) for line in log)

        self._inputs = []
        self._tape.add(lambda: map(msgspec.json.encode, lines()), opening is not None)

    def close(self) -> None:
        self._alarm.cancel()
        # After a crash the state may not be readable, and the game has yet to be saved.
        with suppress(Exception):
            self.write()
        self._tape.close()

    def _look(self, now: float) -> None:
        facts = self._facts()
        heard = [each for _, inputs in self._turns[self._looked_at :] for each in inputs]
        self._looked_at = len(self._turns)
        game = facts and not facts["demo"] and facts["state"]
        if (game and game != self._game) or any(isinstance(each, Push | Sent) for each in heard):
            self._writes_until = now + _AFTER_PLAY_S
        elif now >= self._fault_written_at + _BETWEEN_IDLE_FAULTS_S and Faults in map(type, heard):
            self._writes_until = self._fault_written_at = now
        self._game = game
        torn = self._tape.torn and self._opening is None
        if now <= self._writes_until and not torn:
            self.write()
        too_long = len(self._turns) > _MOST_UNWRITTEN or self._written > _MOST_IN_A_STRETCH
        if not self._whole or ((torn or too_long) and facts):
            self.begin_stretch(now)


def _named(inputs: list[Note]) -> list[tuple[str, object]]:
    return [(type(each).__name__, each) for each in inputs]


def _text_of(deck: str) -> str:
    with suppress(InputError):
        return read_text(deck) if deck else ""
    return ""

"""Owns all state. It takes a batch of events, applies it, draws once, then saves and publishes."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import cast

from engine.whacky.dice import Dice
from engine.whacky.maze import squares_in
from hal import ports
from hal.alarm import Alarm
from pi_controller.board.layout import Layout
from pi_controller.commands import Command
from pi_controller.core import saved
from pi_controller.core.console import Console
from pi_controller.core.lifecycle import Lifecycle
from pi_controller.faults import Fault, FaultLog, fault
from pi_controller.output.presenter import Presenter
from pi_controller.settings import Settings
from pi_controller.status import Status
from pi_controller.store import Store

# The store writes on its own thread, so a failure shows a moment after the save.
_STORE_CHECK_S = 1.0
_STORE_RETRY_S = 5.0


class Controller:
    def __init__(
        self, settings: Settings, layout: Layout, hardware: ports.Hardware, store: Store, dice: Dice
    ) -> None:
        self.settings, self.layout, self.data_folder = settings, layout, store.folder
        self._hardware, self._clock, self._store = hardware, hardware.clock, store
        self._presenter = Presenter(layout, hardware, settings.lights.fps)
        self._host = Lifecycle(settings, layout, hardware, store, dice, self._presenter)
        self._console = Console(self._host.button)
        self._alarm = Alarm(self._clock, self._tick)
        self._store_alarm = Alarm(self._clock, self._check_store)
        self._reported: dict[str, Fault] = {}
        self._fault_log = FaultLog(settings.game.language)
        self._subscribers: list[Callable[[], object]] = []
        self._last_saved: tuple[object, ...] = ()

    def start(self) -> None:
        self._hardware.start(self._receive)
        self._store.save({}, counts={"boots": 1})
        self._finish(self._clock.now())

    def close(self) -> None:
        for closing in (self._alarm.cancel, self._store_alarm.cancel, self._presenter.close):
            closing()
        self._hardware.close()
        self._last_saved = ()
        self._save(self._clock.now())
        self._store.close()

    def command(self, command: Command) -> None:
        """Does what the operator asks. What cannot be done is refused with a hint."""
        now = self._host.now = self._clock.now()
        self._host.command(command)
        self._finish(now)

    def subscribe(self, changed: Callable[[], object]) -> Callable[[], None]:
        """Calls `changed` whenever `status` may have changed. Returns the way to stop that."""
        self._subscribers.append(changed)
        return lambda: self._subscribers.remove(changed)

    def report_fault(self, kind: str, detail: str) -> None:
        self._reported[kind] = fault(kind, detail=detail)
        self._finish(self._clock.now())

    def clear_fault(self, kind: str) -> None:
        if self._reported.pop(kind, None):
            self._finish(self._clock.now())

    def sees_board(self) -> bool:
        """Whether it knows the state of every sensor."""
        return self._host.pellets.connected

    def accepts_roll(self) -> bool:
        """Whether Roll would throw the dice now."""
        return self._host.would_throw(self._clock.now())

    def record(self) -> str | None:
        """The game so far for `whacky replay`, if its mode knows enough to write it down."""
        game = self._host.game
        return game.mode.record(game.state)

    def status(self) -> Status:
        host, game, view = self._host, self._host.game, self._host.view()
        return Status(
            mode=game.session.mode,
            game_id=game.session.id,
            stage=game.stage,
            resetting=not host.pellets.ready,
            view=view,
            pellets=tuple(squares_in(view.pellets)),
            report=game.mode.report(game.state),
            seconds_left=game.seconds_left(self._clock.now()),
            faults=self._faults(),
            sensors=dict.fromkeys(squares_in(host.pellets.down), "down")
            | host.pellets.health.ailments,
            preferences=host.preferences,
        )

    def _receive(self, events: Sequence[ports.Event]) -> None:
        if len(events) == 1 and type(edge := events[0]) is ports.Edge and edge.down:
            self._presenter.put_out(edge.channel)
        now = self._host.now = self._clock.now()
        for kind, alike in groupby(events, type):
            if kind is ports.Edge:
                self._host.pellets.edges(cast("Iterable[ports.Edge]", alike), now)
            else:
                for event in alike:
                    self._take(event, now)
        self._finish(now)

    def _take(self, event: ports.Event, now: float) -> None:
        match event:
            case ports.ButtonEdge():
                self._console.edge(event, self._host.game.mode.ON_BOARD)
            case ports.ButtonsHeld(buttons):
                self._console.found_held(buttons, now)
            case ports.PartStatus(part, None):
                self._reported.pop(part, None)
            case ports.PartStatus(part, str(problem)):
                self._reported[part] = fault(part, detail=problem)
            case _:
                self._host.pellets.answer(event, now)
                if isinstance(event, ports.PulseDone):
                    self._store.save({}, counts={"pulses": 1})

    def _tick(self, now: float) -> None:
        if now < self._deadline():
            self._alarm.no_later_than(self._deadline())
            return
        self._host.now = now
        self._console.tick(now)
        self._host.tick()
        self._finish(now)

    def _deadline(self) -> float:
        return min(self._host.deadline(), self._console.deadline())

    def _finish(self, now: float) -> None:
        host = self._host
        host.now = now
        host.catch_up()
        between_games = host.game.stage != "playing"
        codes = tuple(sorted({f.code for f in self._faults()})) if between_games else ()
        self._presenter.show(host.view(), host.game.epoch, codes, now)
        self._save(now)
        self._fault_log.note(self._faults())
        self._alarm.no_later_than(self._deadline())
        for changed in self._subscribers:
            changed()

    def _save(self, now: float) -> None:
        game, board = self._host.game, self._host.pellets.memory()
        # The computer's own games would wear the card out for nobody.
        current: tuple[object, ...] = (game.session.id, board)
        if not game.is_attract:
            current = (game.session, game.state, board)
        if current != self._last_saved:
            self._last_saved = current
            result = game.result(now) if game.stage == "over" else None
            saved.save_game(self._store, game, board, result, now)
            self._store_alarm.no_later_than(now + _STORE_CHECK_S)

    def _check_store(self, now: float) -> None:
        if self._store.problem and self._store.problem.kind == "disk":
            self._store.retry()
            self._store_alarm.no_later_than(now + _STORE_RETRY_S)
        if self._faults() != self._fault_log.current:
            self._finish(now)

    def _faults(self) -> tuple[Fault, ...]:
        faults = self._host.pellets.faults()
        faults += [fault("button", button) for button in sorted(self._console.stuck)]
        if problem := self._store.problem:
            faults.append(fault(problem.kind, detail=problem.detail))
        return (*faults, *self._reported.values())

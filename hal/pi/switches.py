"""Switches on the Pi's own pins: the console's buttons, and a first evening's Hall sensors."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from hal.debounce import StampOrder
from hal.pi.contact import Contact
from hal.pi.gpio import RETRY_SECONDS, Gpio, NoPinsError, PinError
from hal.pi.loop import Loop, Opener
from hal.pi.polling import Poller
from hal.pi.status import StatusReporter
from hal.ports import (
    ButtonEdge,
    ButtonsHeld,
    Edge,
    Event,
    LinkDown,
    LinkUp,
    Listener,
    PulseRefused,
    Snapshot,
    Timer,
)

_Attempt = tuple[dict[str, Contact], str | None]
"""The switches that have just opened, and what is wrong with the rest."""


class _Switches(ABC):
    """Named switches, debounced on the loop. One whose pin cannot be had is retried by itself.

    The library's own debounce is not used: lgpio would stamp the last bounce, not the first.
    """

    def __init__(self, loop: Loop, gpio: Gpio, pins: Mapping[str, int], active_low: bool) -> None:
        self._loop = loop
        self._gpio = gpio
        self._pins = pins
        self._active_low = active_low
        self._contacts: dict[str, Contact] = {}
        self._down: set[str] = set()
        """The switches that the listener knows to be down."""
        self._order = StampOrder()
        self._poller = None if gpio.has_edges else Poller(loop.now)
        self._looking: Timer | None = None
        self._opener = Opener(
            loop, self._open, self._take, partial(self._opened, ()), RETRY_SECONDS
        )

    @abstractmethod
    def _title(self, name: str) -> str:
        """What a fault calls the switch."""

    @abstractmethod
    def _opened(self, names: Sequence[str], problem: str | None) -> None:
        """Called after each attempt, with the switches that it gained."""

    @abstractmethod
    def _changed(self, edges: Sequence[ButtonEdge]) -> None: ...

    def close(self) -> None:
        self._opener.cancel(lambda attempt: _close(attempt[0].values()))
        if self._poller:
            self._poller.close()
        _close(self._contacts.values())
        self._contacts, self._order = {}, StampOrder()

    def _open(self) -> _Attempt:
        opened: dict[str, Contact] = {}
        lost: dict[str, list[str]] = {}
        wake = partial(self._loop.call_soon_threadsafe, self._advance)
        for name, number in self._pins.items():
            if name in self._contacts:
                continue
            try:
                with self._gpio.claiming(number) as pin:
                    opened[name] = Contact(name, pin, self._active_low, self._gpio.has_edges, wake)
            except PinError as error:
                lost.setdefault(error.cause, []).append(f"{self._title(name)} on GPIO{number}")
            except NoPinsError as error:
                return opened, str(error)
        problems = (f"{', '.join(switches)}: {cause}" for cause, switches in lost.items())
        return opened, "; ".join(problems) or None

    def _take(self, attempt: _Attempt) -> None:
        opened, problem = attempt
        self._contacts |= opened
        self._down |= {name for name, contact in opened.items() if contact.debouncer.down}
        if self._poller:
            for contact in opened.values():
                self._poller.watch(contact)
        if problem:
            self._opener.retry()
        self._opened(list(opened), problem)
        self._advance()

    def _advance(self) -> None:
        now, contacts = self._loop.now(), self._contacts.values()
        edges = [edge for contact in contacts for edge in contact.advance(now)]
        edges = self._order.pass_on(edges, (contact.debouncer for contact in contacts), now)
        if self._looking:
            self._looking.cancel()
        times = (self._order.deadline, *(contact.next_look for contact in contacts))
        due = min((time for time in times if time is not None), default=None)
        self._looking = None if due is None else self._loop.call_at(due, self._advance)
        for edge in edges:
            self._down ^= {edge.button}
        if edges:
            self._changed(edges)


def _close(contacts: Iterable[Contact]) -> None:
    for contact in contacts:
        contact.close()


class Buttons(_Switches):
    """Buttons that join their pins to ground. `pins` has each button's GPIO number."""

    def __init__(self, loop: Loop, gpio: Gpio, pins: Mapping[str, int]) -> None:
        super().__init__(loop, gpio, pins, active_low=True)
        self._status = StatusReporter("buttons")
        self._found_held: set[str] = set()
        self._told_held: frozenset[str] | None = None

    def start(self, listener: Listener) -> None:
        self._listener = self._status.listener = listener
        self._opener.start()

    def _title(self, name: str) -> str:
        return name

    def _opened(self, names: Sequence[str], problem: str | None) -> None:
        self._found_held |= self._down.intersection(names)
        self._status.report(problem)
        if names:
            self._tell_held()

    def _changed(self, edges: Sequence[ButtonEdge]) -> None:
        self._found_held -= {edge.button for edge in edges}
        self._listener(edges)
        self._tell_held()

    def _tell_held(self) -> None:
        """`ButtonsHeld` lists all that is down, so it waits until no push is in progress."""
        is_news = self._told_held is None or self._found_held - self._told_held
        if is_news and self._down == self._found_held:
            self._told_held = frozenset(self._found_held)
            self._listener([ButtonsHeld(self._told_held)])


class PinBoard(_Switches):
    """A board with no Pico: channel n is the sensor on `pins[n]`.

    It has no solenoid, because a Pi keeps driving a pin after its program dies.
    """

    def __init__(self, loop: Loop, gpio: Gpio, pins: Sequence[int], active_low: bool) -> None:
        channels = {str(channel): pin for channel, pin in enumerate(pins)}
        super().__init__(loop, gpio, channels, active_low)
        self._status = StatusReporter("sensors")
        self._outage: str | None = None

    def start(self, listener: Listener) -> None:
        self._listener = self._status.listener = listener
        self._opener.start()

    def request_snapshot(self) -> None:
        self._answer(self._snapshot)

    def request_pulse(self, milliseconds: int, ignore: int) -> None:
        self._answer(lambda: PulseRefused("absent"))

    def _answer(self, event: Callable[[], Event]) -> None:
        def deliver() -> None:
            if self._contacts:
                self._listener([event()])

        self._loop.call_at(self._loop.now(), deliver)

    def _snapshot(self) -> Snapshot:
        return Snapshot(sum(1 << int(channel) for channel in self._down), self._loop.now())

    def _title(self, name: str) -> str:
        return f"channel {name}"

    def _opened(self, names: Sequence[str], problem: str | None) -> None:
        if problem and not self._contacts:
            if problem != self._outage:
                self._outage = problem
                self._listener([LinkDown("missing", problem)])
            return
        self._status.report(problem)
        if len(names) == len(self._contacts):
            self._listener([LinkUp(), self._snapshot()])
        elif names:
            self._listener([self._snapshot()])

    def _changed(self, edges: Sequence[ButtonEdge]) -> None:
        self._listener([Edge(int(channel), down, at) for channel, down, at in edges])

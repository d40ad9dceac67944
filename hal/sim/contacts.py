"""Switches that bounce, and the drivers that read them on the Pi's own pins."""

import itertools
import math
import random
from collections.abc import Callable, Iterable
from functools import partial

from hal.debounce import Debouncer, StampOrder
from hal.ports import (
    BUTTONS,
    ButtonEdge,
    ButtonsHeld,
    ChannelSet,
    Clock,
    Edge,
    LinkUp,
    Listener,
    PulseRefused,
    Snapshot,
    Timer,
)
from hal.sim.computer import Computer, Driver

_SPIKE = 0.001
# Longer than a bounce and the debouncer's wait together.
_QUICKEST_TAP = 0.01


class Contacts:
    """A row of switches. Bit n of `closed` is switch n, and `on_change` hears every bounce."""

    def __init__(self, clock: Clock, chance: random.Random, bounce: float) -> None:
        self.closed = 0
        self.on_change: Callable[[int, bool], None] = lambda _switch, _closed: None
        self.changed_at = 0.0
        """When the last change was due. On a busy real clock it may be heard later."""
        self.quickest_tap = 0.0
        """How long a switch stays when it is moved and moved back with no time between."""
        self.turns: dict[int, int] = {}
        """The order in which the switches last moved, which their stamps may not tell."""
        self._turn = itertools.count()
        self._clock = clock
        self._chance = chance
        self._bounce = bounce
        self._resting = 0
        self._bounces: dict[int, list[Timer]] = {}
        self._moved_at: dict[int, float] = {}
        self._returns: dict[int, Timer] = {}

    def move(self, switch: int, closed: bool) -> None:
        """The first contact is at once. Up to two bounces follow, except at the end of a spike."""
        if waiting := self._returns.pop(switch, None):
            waiting.cancel()
        if self._resting >> switch & 1 == closed:
            return
        now = self._clock.now()
        stayed = now - self._moved_at.get(switch, -math.inf)
        if self.quickest_tap and not stayed:
            back = partial(self.move, switch, closed)
            self._returns[switch] = self._clock.call_at(now + self.quickest_tap, back)
            return
        self._moved_at[switch] = now
        self.turns[switch] = next(self._turn)
        self._resting ^= 1 << switch
        for timer in self._bounces.get(switch, ()):
            timer.cancel()
        flips = 2 * self._chance.randrange(3) * (stayed >= _SPIKE)
        # Evenly spread, since a real clock need not keep the order of timers that nearly tie.
        gap = self._chance.uniform(0.2, 1) * self._bounce / max(flips, 1)
        self._bounces[switch] = [
            self._clock.call_at(at, partial(self._set, switch, closed == (flip % 2 == 0), at))
            for flip in range(1, flips + 1)
            for at in [now + flip * gap]
        ]
        self._set(switch, closed, now)

    def _set(self, switch: int, closed: bool, at: float) -> None:
        if self.closed >> switch & 1 != closed:
            self.closed ^= 1 << switch
            self.changed_at = at
            self.on_change(switch, closed)


class _Pins(Driver):
    def __init__(self, computer: Computer, contacts: Contacts, names: Iterable[str]) -> None:
        super().__init__(computer)
        self._contacts = contacts
        self._names = tuple(names)
        self._debouncers: list[Debouncer] = []
        self._order = StampOrder()
        self._holding: Timer | None = None

    def start(self, listener: Listener) -> None:
        super().start(listener)
        self._debouncers = [
            Debouncer(name, bool(self._contacts.closed >> pin & 1))
            for pin, name in enumerate(self._names)
        ]
        self._contacts.on_change = self._change
        self._contacts.quickest_tap = _QUICKEST_TAP

    def _report(self, edges: list[ButtonEdge]) -> None:
        self._tell(edges)

    def _change(self, pin: int, closed: bool) -> None:
        debouncer = self._debouncers[pin]
        self._pass_on(debouncer.change(closed, self._contacts.changed_at))
        if (deadline := debouncer.deadline) is not None:
            self._computer.call_at(deadline, lambda: self._pass_on(debouncer.settle(deadline)))

    def _pass_on(self, edges: list[ButtonEdge]) -> None:
        edges = self._order.pass_on(edges, self._debouncers, self._computer.now())
        turns = self._contacts.turns
        self._report(
            sorted(edges, key=lambda edge: (edge.at, turns[self._names.index(edge.button)]))
        )
        if self._holding:
            self._holding.cancel()
        if (deadline := self._order.deadline) is not None:
            self._holding = self._computer.call_at(deadline, lambda: self._pass_on([]))


class SimulatedButtons(_Pins):
    def __init__(self, computer: Computer, contacts: Contacts) -> None:
        super().__init__(computer, contacts, BUTTONS)

    def start(self, listener: Listener) -> None:
        super().start(listener)
        held = (name for pin, name in enumerate(BUTTONS) if self._contacts.closed >> pin & 1)
        self._tell([ButtonsHeld(frozenset(held))])


class SensorsOnPins(_Pins):
    """The `Board` port of a machine with no Pico, and so no solenoid."""

    def __init__(self, computer: Computer, contacts: Contacts, channels: int) -> None:
        super().__init__(computer, contacts, map(str, range(channels)))
        self._down = 0

    def start(self, listener: Listener) -> None:
        super().start(listener)
        self._down = self._contacts.closed
        self._tell([LinkUp()])
        self.request_snapshot()

    def request_snapshot(self) -> None:
        self._tell([Snapshot(self._down, self._computer.now())])

    def request_pulse(self, milliseconds: int, ignore: ChannelSet) -> None:
        self._tell([PulseRefused("absent")])

    def _report(self, edges: list[ButtonEdge]) -> None:
        for name, down, at in edges:
            self._down ^= 1 << int(name)
            self._tell([Edge(int(name), down, at)])

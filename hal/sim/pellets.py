"""The board's moving parts: pellets over their sensors, the handles and the solenoid."""

import random
from collections.abc import Callable
from functools import partial

from hal.ports import Channel, Clock, Timer
from hal.sim.contacts import Contacts

Faults = set[tuple[str, int | str | None]]
LetGo = Callable[[], None]

_SENSOR_BOUNCE = 0.0015
_STROKE = 0.04


class Pellets:
    """The simulated board's pellets, and the faults of their sensors."""

    def __init__(
        self,
        clock: Clock,
        chance: random.Random,
        latching: bool,
        faults: Faults,
        changed: Callable[[], object],
    ) -> None:
        self.down: set[Channel] = set()
        self.sensors = Contacts(clock, chance, _SENSOR_BOUNCE)
        self.pulls = 0
        self._clock = clock
        self._chance = chance
        self._latching = latching
        self._faults = faults
        self._changed = changed
        self._held: set[Channel] = set()
        self._chatter: dict[Channel, Timer] = {}

    def press(self, channel: Channel) -> None:
        self._held.add(channel)
        self.down.add(channel)
        self.settle(channel)

    def release(self, channel: Channel) -> None:
        self._held.discard(channel)
        self.settle(channel)

    def pull_handles(self, seconds: float) -> LetGo:
        """The pellets that are down rise one after another, unless the pull is cut short."""
        now, stroke = self._clock.now(), min(seconds, _STROKE)
        lifts = [
            self._clock.call_at(
                now + stroke * self._chance.uniform(0.5, 0.9), partial(self._lift, channel)
            )
            for channel in sorted(self.down)
            if self._latching
        ]
        self.pulls += 1
        self._changed()
        return partial(self._let_go, lifts)

    def settle(self, channel: Channel) -> None:
        """Brings a pellet and its sensor into line with the hand and the faults."""
        if not (self._latching or channel in self._held or ("jam", channel) in self._faults):
            self.down.discard(channel)
        if chatter := self._chatter.pop(channel, None):
            chatter.cancel()
        if ("chatter", channel) in self._faults:
            self._flip(channel, not self.sensors.closed >> channel & 1)
        else:
            sensed = channel in self.down and ("dead", channel) not in self._faults
            self.sensors.move(channel, sensed or ("stuck", channel) in self._faults)
        self._changed()

    def _flip(self, channel: Channel, closed: bool) -> None:
        self.sensors.move(channel, closed)
        later = self._clock.now() + self._chance.uniform(0.02, 0.06)
        self._chatter[channel] = self._clock.call_at(later, lambda: self._flip(channel, not closed))

    def _lift(self, channel: Channel) -> None:
        if ("jam", channel) not in self._faults:
            self.down.discard(channel)
            self.settle(channel)

    def _let_go(self, lifts: list[Timer]) -> None:
        for lift in lifts:
            lift.cancel()
        self.pulls -= 1
        self._changed()


class Coil:
    """What the solenoid has seen. A pulse that is under way counts as far as it has got."""

    def __init__(
        self, clock: Clock, pull: Callable[[float], LetGo | None], changed: Callable[[], object]
    ) -> None:
        self.pulses = 0
        self._clock = clock
        self._pull = pull
        self._changed = changed
        self._started = self._length = self._longest = self._total = 0.0
        self._end: Timer | None = None
        self._let_go: LetGo | None = None

    @property
    def on(self) -> bool:
        return self._end is not None

    @property
    def longest_ms(self) -> int:
        return round(1000 * max(self._longest, self._so_far()))

    @property
    def total_ms(self) -> int:
        return round(1000 * (self._total + self._so_far()))

    def fire(self, milliseconds: int) -> None:
        self.pulses += 1
        self._started, self._length = self._clock.now(), milliseconds / 1000
        self._end = self._clock.call_at(self._started + self._length, self.switch_off)
        self._let_go = self._pull(self._length)
        self._changed()

    def switch_off(self) -> None:
        if self._end:
            self._longest = max(self._longest, self._so_far())
            self._total += self._so_far()
            self._end.cancel()
            self._end = None
            if self._let_go:
                self._let_go()
            self._changed()

    def _so_far(self) -> float:
        # A real clock's timer can be late. The Pico's PIO is not.
        return min(self._length, self._clock.now() - self._started) if self.on else 0.0

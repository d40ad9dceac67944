"""Counts the solenoid's pulses, and stops it when they keep achieving nothing."""

from engine.whacky.maze import SquareSet
from pi_controller.board.reset import Reset

_MOST = 3
# A dead coil upsets nothing, so whoever is mending it gets more tries.
_MOST_IN_VAIN = 36


class PulseTally:
    """Counts each pulse that was asked for and not refused, even if its end is never reported."""

    def __init__(self) -> None:
        self._awaited, self._count = False, 0

    def asked(self) -> None:
        self.ended()
        self._awaited = True

    def refused(self) -> None:
        self._awaited = False

    def ended(self) -> None:
        self._awaited, self._count = False, self._count + self._awaited

    def take(self) -> int:
        count, self._count = self._count, 0
        return count


class FailedPulses:
    """Counts the pulses that failed since one last lifted a pellet."""

    def __init__(self, count: int = 0, to_lift: SquareSet = 0, in_vain: int = 0) -> None:
        self.count = count
        """Those of resets that were cut off, as when a pulse upsets the Pico or the Pi."""
        self.in_vain = in_vain
        """Those of resets that found the coil dead."""
        self.to_lift = to_lift
        """What the last of them was to lift, until the board has been seen again."""

    @property
    def too_many(self) -> bool:
        return (self.count >= _MOST or self.in_vain >= _MOST_IN_VAIN) and not self.to_lift

    def reset_ended(self, reset: Reset) -> None:
        if reset.any_rose:
            self.count = self.in_vain = 0
        elif reset.verdict == "dead coil":
            self.in_vain += reset.pulses
        if reset.verdict == "cut off" and reset.pulses:
            self.count, self.to_lift = self.count + reset.pulses, reset.pulled_at

    def saw_board(self, down: SquareSet) -> None:
        if self.to_lift & ~down:
            self.count = self.in_vain = 0
        self.to_lift = 0

    def if_power_fails(self, reset: Reset | None, down: SquareSet) -> tuple[int, SquareSet]:
        """A pulse counts from its warning, so that the count is on the card before it fires."""
        if reset is None:
            return self.count, self.to_lift
        return self.count + reset.pulses + reset.warns, reset.pulled_at or down

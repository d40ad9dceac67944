"""Tells a failure of many sensors at once, as when their supply goes, from anything a hand does."""

import math
from collections import deque
from itertools import combinations
from typing import Literal

from engine.whacky.maze import Maze, Square, SquareSet

Surge = Literal["pressed", "risen"]

# A failing supply sinks through the sensors' thresholds within a few scans.
_PRESSED_TOGETHER_S = 0.02
# One that sags takes longer, but leaves no such pause as there is between a player's steps.
_PAUSE_S = 0.1
# The handles lift every pellet too, and a hand presses the last few, but neither so evenly.
_FOUR_SCANS_S = 0.0035
_FEWEST_RISEN = 8
_FINGERS = 5
_UNDER_A_FOREARM = 23
_TOO_MANY_FOR_TWO_ARMS = 2 * _UNDER_A_FOREARM + 1
_TOO_MANY_FOR_A_SECOND = 2 * _TOO_MANY_FOR_TWO_ARMS
_SQUARES_ACROSS_A_HAND = 8
_SENSORS_UNDER_A_HAND = 15
_PRESSES_A_SECOND = 8
_SETTLE_S = 0.3


class SurgeDetector:
    """While there is a `surge`, the sensors are not believed, and only `reading` follows them.

    The first edges of a surge look like play. So edges that follow each other closely are numbered
    as one `burst`, and whoever acts on them must be able to take that burst back.
    """

    def __init__(
        self, maze: Maze, sensors: SquareSet, surge: Surge | None, down: SquareSet
    ) -> None:
        self._maze = maze
        self._sensors = sensors if sensors.bit_count() > _SENSORS_UNDER_A_HAND else 0
        self.surge = surge
        self.reading = self._before = down
        self.burst, self.burst_ends_at = 0, -math.inf
        self.deadline = math.inf
        """When the sensors will have read sensibly for long enough to be believed again."""
        self._presses: deque[tuple[float, Square]] = deque(maxlen=_TOO_MANY_FOR_A_SECOND)
        self._rises: deque[float] = deque()
        self._fewest_false = math.inf
        self._unseen_since: float | None = None

    def saw_press(self, square: Square, at: float, down: SquareSet, masked: SquareSet) -> None:
        """`down` has this press in it. If a surge begins, `excuse` what was down before it."""
        presses = self._presses
        if presses and abs(at - presses[-1][0]) > _PAUSE_S:
            presses.clear()
        presses.append((at, square))
        self.burst_ends_at = at + _PAUSE_S
        if len(presses) > _FINGERS and self._sensors and self._no_hands_could(at, down | masked):
            self._begin("pressed", 0, down)

    def saw_rise(self, at: float, before: SquareSet, down: SquareSet, masked: SquareSet) -> None:
        """`before` are the pellets that only the handles could have lifted in this burst."""
        rises = self._rises
        rises.append(at)
        self.burst_ends_at = max(self.burst_ends_at, at + _PRESSED_TOGETHER_S)
        while abs(at - rises[0]) > _FOUR_SCANS_S:
            rises.popleft()
        all_up = self._sensors and not down & ~masked
        if all_up and len(rises) >= (before & ~masked).bit_count() >= _FEWEST_RISEN:
            self._begin("risen", before, down)

    def lost_sight(self, now: float) -> None:
        self.deadline = math.inf
        if self._unseen_since is None:
            self._unseen_since = now

    def saw_snapshot(
        self, before: SquareSet, down: SquareSet, masked: SquareSet, now: float
    ) -> None:
        """People play on while the lead is out, but not at any speed, nor with the power off."""
        unseen_s = 0.0 if self._unseen_since is None else now - self._unseen_since
        self._unseen_since = None
        count = (down & ~before & ~masked).bit_count()
        all_down = count > _UNDER_A_FOREARM and not self._sensors & ~(down | masked)
        if self.surge:
            self.follow(down, masked, now)
        elif self._too_many(count, down | masked) and (
            all_down or count > unseen_s * _PRESSES_A_SECOND
        ):
            self._begin("pressed", before, down)

    def follow(self, reading: SquareSet, masked: SquareSet, now: float) -> None:
        self.reading = reading
        count = (reading & ~self._before & ~masked).bit_count()
        if self.surge == "risen":
            lasts = not reading & ~masked
        else:
            lasts = count >= _TOO_MANY_FOR_TWO_ARMS or self._too_many(count, reading | masked)
        if lasts:
            self.deadline = self._fewest_false = math.inf
        elif count < self._fewest_false or self.deadline == math.inf:
            # A supply that comes back slowly frees its sensors one by one.
            self.deadline, self._fewest_false = now + _SETTLE_S, count

    def excuse(self, down: SquareSet, masked: SquareSet, now: float) -> None:
        """These were down before, so if they rose and fell back they need not rise again."""
        self._before |= down
        self.follow(self.reading, masked, now)

    def end(self) -> None:
        self.surge, self.deadline = None, math.inf

    def _begin(self, surge: Surge, before: SquareSet, reading: SquareSet) -> None:
        self.surge, self._before, self.reading = surge, before, reading
        self._presses.clear()
        self._rises.clear()
        self.burst_ends_at = -math.inf

    def _no_hands_could(self, at: float, not_up: SquareSet) -> bool:
        presses, count = self._presses, len(self._presses)
        if count >= _TOO_MANY_FOR_TWO_ARMS:
            took = at - presses[-_TOO_MANY_FOR_TWO_ARMS][0]
            if took <= _PRESSED_TOGETHER_S or (took <= 0.5 and self._up(not_up) <= _FINGERS):
                return True
        if count == _TOO_MANY_FOR_A_SECOND and at - presses[0][0] <= 1 and self._up(not_up) < count:
            return True
        if at - presses[-_FINGERS - 1][0] > _PRESSED_TOGETHER_S:
            return False
        together = self._pressed_within(_PRESSED_TOGETHER_S)
        if not self._too_many(len(together), not_up):
            return False
        if self._lie_under_a_hand(together):
            return self._too_many(len(self._pressed_within(_FOUR_SCANS_S)), not_up)
        return True

    def _up(self, not_up: SquareSet) -> int:
        return (self._sensors & ~not_up).bit_count()

    def _pressed_within(self, seconds: float) -> list[Square]:
        last = self._presses[-1][0]
        return [square for at, square in self._presses if abs(last - at) <= seconds]

    def _lie_under_a_hand(self, squares: list[Square]) -> bool:
        pairs = combinations(map(self._maze.xy, squares), 2)
        return all(math.dist(*pair) <= _SQUARES_ACROSS_A_HAND for pair in pairs)

    def _too_many(self, pressed: int, not_up: SquareSet) -> bool:
        """Most of the pellets that were up, or late in a game nearly all of them."""
        if pressed <= _FINGERS or not self._sensors:
            return False
        up = self._up(not_up)
        return up < pressed if pressed > _UNDER_A_FOREARM else up <= pressed // 8

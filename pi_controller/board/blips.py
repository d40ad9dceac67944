"""Finds a sensor that gives a false press now and then, too seldom to count as chatter."""

import math

from engine.whacky.maze import Maze, Square

BLIP_MEMORY_S = 900.0
_BLIPS = 4
# A child who drums on one pellet has stopped by then.
_LONGER_THAN_S = 30.0
_SAME_HAND_S = 3.0
_BLIP_S = 0.3


class BlipDetector:
    """Counts each sensor's presses for as long as nothing shows that people are at the board."""

    def __init__(self, maze: Maze) -> None:
        self._maze = maze
        self._last: tuple[Square, float] = (-1, -math.inf)
        self._runs: dict[Square, tuple[int, float, float]] = {}
        """How many presses, and the times of the first and the last."""

    def saw_people(self) -> None:
        self._runs.clear()

    def just_pressed(self, square: Square, at: float) -> bool:
        return square == self._last[0] and at - self._last[1] < _BLIP_S

    def blips(self, square: Square, at: float) -> bool:
        """Takes a press, and says whether it is one too many."""
        (last, last_at), self._last = self._last, (square, at)
        if square != last and (
            at - last_at < _SAME_HAND_S or last in self._maze.neighbours(square)
        ):
            self._runs.clear()
            return False
        count, first, latest = self._runs.pop(square, (0, at, at))
        if at - latest > BLIP_MEMORY_S:
            count, first = 0, at
        if count + 1 >= _BLIPS and at - first > _LONGER_THAN_S:
            return True
        self._runs[square] = count + 1, first, at
        return False

"""How likely the monsters are to catch Wit on each square."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import islice

from engine.whacky.computer.chart import SIGHT, chart_of
from engine.whacky.dice import MONSTERS, Dice, Monster
from engine.whacky.maze import DIRECTIONS, Maze, Square, squares_in
from engine.whacky.position import MOST_TO_LEAVE_THE_CAGE, Catch, Position

Chances = Mapping[Square, float]


class Danger:
    """Each monster is weighed alone. Another in its way (rule 14) only makes Wit safer."""

    def __init__(
        self, maze: Maze, catch: Catch, numbers: Sequence[int], colours: Sequence[Monster]
    ) -> None:
        self._chart, self._catch = chart_of(maze), catch
        self._numbers = {number: n / len(numbers) for number, n in Counter(numbers).items()}
        self._shares = [colours.count(colour) / len(colours) for colour in MONSTERS]
        self._can_walk = [dict.fromkeys(DIRECTIONS, self._chart.open)]
        for _ in range(max(numbers)):
            self._can_walk.append(self._chart.monster_step_before(self._can_walk[-1]))
        self._threat = lru_cache(256)(self._threat_from)
        self._nearness = lru_cache(256)(self._nearness_to)

    def risk(self, square: Square, monsters: Sequence[Square]) -> float:
        """The chance that the monsters' next throw can catch Wit there."""
        pairs = zip(self._shares, monsters, strict=True)
        return sum([share * self._threat(at).get(square, 0) for share, at in pairs])

    def crowding(self, square: Square, monsters: Sequence[Square]) -> float:
        """How near they are, from 0 to 1: a stand-in for the risk on later throws."""
        pairs = zip(self._shares, monsters, strict=True)
        return sum([share * self._nearness(at)[square] for share, at in pairs]) / SIGHT

    def risks(self, monsters: Sequence[Square]) -> Chances:
        """The `risk` of every square that has any."""
        total: dict[Square, float] = defaultdict(float)
        for share, at in zip(self._shares, monsters, strict=True):
            for square, chance in self._threat(at).items():
                total[square] += share * chance
        return total

    def _threat_from(self, origin: Square) -> Chances:
        maze = self._chart.maze
        first = {way: 1 << square for way, square in maze.next_to[origin].items()}
        walked = [first]
        for _ in range(max(self._numbers) - 1):
            walked.append(self._chart.monster_step(walked[-1]))
        threat: dict[Square, float] = defaultdict(float)
        for number, chance in self._numbers.items():
            if origin == maze.cage and number > MOST_TO_LEAVE_THE_CAGE:
                continue
            caught = 0
            for steps in range(1 if self._catch == "pass" else number, number + 1):
                for way, squares in walked[steps - 1].items():
                    caught |= squares & self._can_walk[number - steps][way]
            for square in squares_in(caught):
                threat[square] += chance
        return threat

    def _nearness_to(self, origin: Square) -> bytes:
        """For each square, how many steps short of `SIGHT` it is. Dicts would take megabytes."""
        maze = self._chart.maze
        caged = origin == maze.cage
        rings = self._chart.rings(1 << (maze.door if caged else origin), tunnel=False)
        nearness = bytearray(maze.width * maze.height)
        for steps, ring in enumerate(islice(rings, SIGHT - caged), caged):
            for square in squares_in(ring):
                nearness[square] = SIGHT - steps
        return bytes(nearness)


_cached = lru_cache(4)(Danger)


def danger_in(position: Position, dice: Dice) -> Danger:
    return _cached(position.maze, position.catch, dice.number, dice.colour)

"""A maze as bitmasks, so that one shift takes a step from any number of squares at once."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, chain, islice, repeat
from operator import or_

from engine.whacky.maze import DIRECTIONS, Maze, Square, SquareSet, mask_of, squares_in

Headings = dict[str, SquareSet]
"""Monsters' squares, by the direction of the step that brought them there."""

_BACK = {"U": "D", "D": "U", "L": "R", "R": "L"}
SIGHT = 16
"""How many steps around a square are looked at."""


class Chart:
    """A maze as sets of squares, so that one shift walks them all a step."""

    def __init__(self, maze: Maze) -> None:
        self.maze = maze
        self.open = sum(1 << square for square in maze.squares if square != maze.cage)
        self._mouths = mask_of(maze.mouths)
        self._west = mask_of(maze.square(0, y) for y in range(maze.height))
        self._east = self._west << maze.width - 1
        self.around = lru_cache(512)(self._around)
        self.beside = lru_cache(1024)(lambda square: self.spread(1 << square, tunnel=True))

    def spread(self, squares: SquareSet, tunnel: bool) -> SquareSet:
        """Every square one step from any of these."""
        width, west, east = self.maze.width, squares & self._west, squares & self._east
        onward = squares << width | squares >> width | (squares ^ east) << 1 | (squares ^ west) >> 1
        if tunnel:
            onward |= west << width - 1 | east >> width - 1
        return onward & self.open

    def rings(self, origins: SquareSet, tunnel: bool) -> Iterator[SquareSet]:
        """The squares that are 0, 1, 2 and more steps from the nearest origin."""
        ring, unseen = origins, self.open & ~origins
        while ring:
            yield ring
            ring = self.spread(ring, tunnel) & unseen
            unseen ^= ring

    def distances(self, origins: SquareSet, wanted: SquareSet, tunnel: bool) -> dict[Square, int]:
        """From the nearest origin to each wanted square. One with no way is farther than any."""
        found = dict.fromkeys(squares_in(wanted), len(self.maze.squares))
        for steps, ring in enumerate(self.rings(origins, tunnel)):
            if arrived := ring & wanted:
                found |= dict.fromkeys(squares_in(arrived), steps)
                wanted ^= arrived
            if not wanted:
                break
        return found

    def monster_step(self, headings: Headings) -> Headings:
        """Rules 12 and 13."""
        return {way: self._shift(self._may_go(headings, way), way) for way in DIRECTIONS}

    def monster_step_before(self, headings: Headings) -> Headings:
        """All from which `monster_step` reaches any of these."""
        starts = {_BACK[way]: self._shift(squares, _BACK[way]) for way, squares in headings.items()}
        return {way: self._may_go(starts, _BACK[way]) for way in DIRECTIONS}

    def _may_go(self, headings: Headings, way: str) -> SquareSet:
        squares = 0
        for heading, there in headings.items():
            squares |= there & self._mouths if heading == _BACK[way] else there
        return squares

    def _shift(self, squares: SquareSet, way: str) -> SquareSet:
        right, down = DIRECTIONS[way]
        if right:
            squares &= ~(self._east if right > 0 else self._west)
        offset = right + down * self.maze.width
        return (squares << offset if offset > 0 else squares >> -offset) & self.open

    def _around(self, square: Square) -> Sequence[Square]:
        """The squares within 0, 1, 2 and more of Wit's steps, as far as he looks."""
        rings = chain(self.rings(1 << square, tunnel=True), repeat(0))
        return tuple(accumulate(islice(rings, SIGHT), or_))


chart_of = lru_cache(4)(Chart)

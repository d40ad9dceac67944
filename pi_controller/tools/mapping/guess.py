"""Guesses a whole row or column of pixels, from the way that the one before it was laid."""

from collections.abc import Iterator, Mapping

from engine.whacky.maze import Maze, Square

# Two pixels fit some pattern by chance, and a guess at fewer saves no work.
_FEWEST = 3


def guess_line(maze: Maze, learnt: Mapping[int, Square]) -> dict[int, Square]:
    """Each further pixel's square, if the last one `learnt` starts a line. Both go by pixel."""
    if len(learnt) <= _FEWEST:
        return {}
    *_, (_, before), (pixel, square) = learnt.items()
    pixel_of = {at: number for number, at in learnt.items()}
    for axis in (0, 1):
        for under_walls in (False, True):
            if not any(_fits(way, pixel_of) for way in _ways(maze, before, axis, under_walls)):
                continue
            for way in _ways(maze, square, axis, under_walls):
                first, *rest = way
                if first == square and len(way) >= _FEWEST and not pixel_of.keys() & rest:
                    return {pixel + way[at]: at for at in rest}
    return {}


def _ways(maze: Maze, square: int, axis: int, under_walls: bool) -> Iterator[dict[int, int]]:
    """The line through a square, from each end, with each square's distance along the string."""
    across = maze.xy(square)[1 - axis]
    line = [at for at in maze.squares if maze.xy(at)[1 - axis] == across]
    for way in (line, line[::-1]):
        start = maze.xy(way[0])[axis]
        yield {
            at: abs(maze.xy(at)[axis] - start) if under_walls else count
            for count, at in enumerate(way)
        }


def _fits(way: Mapping[Square, int], pixel_of: Mapping[Square, int]) -> bool:
    starts = [pixel_of[at] - distance for at, distance in way.items() if at in pixel_of]
    return len(starts) >= _FEWEST and len(set(starts)) == 1

"""The map file, which says how a board was really wired.

map 1                        # the format's version
pixels 230                   # the whole chain, the console's and spare ones included
1,1 sensor 17 pixel 40
10,15 sensor none pixel 41
"""

from pathlib import Path
from typing import NamedTuple

from engine.text import InputError, Statement, read_text, statements
from engine.whacky.maze import Maze, Square
from hal.chain import MAX_CHANNELS
from hal.pi.devices import MAX_PIXELS
from hal.ports import Channel

_VERSION = 1
_USAGE = "X,Y sensor N pixel N"


class WiringMap(NamedTuple):
    channels: dict[Square, Channel]
    pixels: dict[Square, int]
    pixel_count: int


def format_map(wired: WiringMap, maze: Maze) -> str:
    lines = [f"map {_VERSION}", f"pixels {wired.pixel_count}"]
    for square in maze.squares:
        sensor, pixel = wired.channels.get(square, "none"), wired.pixels.get(square, "none")
        lines.append(f"{maze.label(square)} sensor {sensor} pixel {pixel}")
    return "\n".join(lines) + "\n"


def read_map(path: Path | str, maze: Maze, first_pixel: int) -> WiringMap:
    """Pixels before `first_pixel` are the console's."""
    lines = list(statements(read_text(path), str(path)))
    if len(lines) < 2:
        raise InputError(str(path), 1, f'a map starts with "map {_VERSION}" and "pixels N"')
    if (version := _heading(lines[0], "map")) != _VERSION:
        raise lines[0].error(f"this is version {version}, and this whacky reads {_VERSION}")
    count = _within(lines[1], _heading(lines[1], "pixels"), "pixels", first_pixel, MAX_PIXELS)
    wired = WiringMap({}, {}, count)
    unmapped = set(maze.squares)
    for line in lines[2:]:
        first, sensor, second, pixel = line.arguments(_USAGE, 4)
        if (first, second) != ("sensor", "pixel"):
            raise line.error(f'write this line as "{_USAGE}"')
        square = _square(line, maze)
        if square not in unmapped:
            raise line.error(f"{line.words[0]} is mapped twice: remove one of its lines")
        unmapped.remove(square)
        if sensor != "none":
            if not maze.pellets >> square & 1:
                raise line.error(f'{line.words[0]} has no pellet: write "sensor none"')
            channel = _within(line, line.number(sensor, "sensor"), "sensor", 0, MAX_CHANNELS - 1)
            wired.channels[square] = _unclaimed(line, channel, "sensor", wired.channels, maze)
        if pixel != "none":
            number = line.number(pixel, "pixel")
            if 0 <= number < first_pixel:
                raise line.error(f'pixel {number} is the console\'s: run "whacky map" again')
            _within(line, number, "pixel", first_pixel, count - 1)
            wired.pixels[square] = _unclaimed(line, number, "pixel", wired.pixels, maze)
    if unmapped:
        label = maze.label(min(unmapped))
        raise lines[-1].error(f'{label} is missing: add its line, or run "whacky map" again')
    return wired


def _heading(line: Statement, keyword: str) -> int:
    if line.words[0] != keyword:
        raise line.error(f'write this line as "{keyword} N"')
    return line.number(line.arguments(f"{keyword} N", 1)[0], keyword)


def _square(line: Statement, maze: Maze) -> Square:
    x, y = line.square(line.words[0])
    if not maze.contains(x, y) or maze.square(x, y) not in maze.squares:
        raise line.error(f"{x},{y} is a wall or outside the maze {maze.name}")
    return maze.square(x, y)


def _within(line: Statement, number: int, kind: str, least: int, most: int) -> int:
    if not least <= number <= most:
        raise line.error(f"{kind} is {number}, and must be {least} to {most}")
    return number


def _unclaimed(line: Statement, number: int, kind: str, table: dict[int, int], maze: Maze) -> int:
    for square, own in table.items():
        if own == number:
            raise line.error(f"{kind} {number} already belongs to {maze.label(square)}")
    return number

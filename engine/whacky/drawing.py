"""A position or a maze as text."""

from collections.abc import Collection

from engine.whacky.dice import MONSTERS
from engine.whacky.maze import Maze, Square
from engine.whacky.position import Position

_PELLETS = ".o"


def draw(position: Position) -> str:
    """The maze with its pieces and the pellets that are up, then the score and whose turn it is."""
    maze = position.maze
    cells = [
        " " if cell == "_" or (cell in _PELLETS and not position.pellets >> square & 1) else cell
        for square, cell in enumerate("".join(maze.rows))
    ]
    places = [f"W Wit {maze.label(position.wit)}"]
    for colour, square in zip(MONSTERS, position.monsters, strict=True):
        initial, caged = colour[0].upper(), square == maze.cage
        cells[square] = "C" if caged else initial
        places.append(f"{initial} {colour} {'caged' if caged else maze.label(square)}")
    if position.wit in position.monsters:
        cells[position.wit] = "X"
        places.append("X both")
    else:
        cells[position.wit] = "W"
    rows = [" ".join(cells[y * maze.width : (y + 1) * maze.width]) for y in range(maze.height)]
    score = f"Lives: {position.turns.lives}. Pellets left: {position.pellets.bit_count()}."
    return "\n".join([*rows, "   ".join(places), f"{score} {_standing(position)}"])


def _standing(position: Position) -> str:
    turns = position.turns
    if turns.winner:
        return _ending(position)
    counts = {
        "Power throws": turns.power_rolls,
        "Ordinary throws": turns.rolls_left,
        "Saved powers": turns.saved_powers,
    }
    side = "Wit throws next." if turns.turn == "wit" else "The monsters throw next."
    return " ".join([side, *(f"{name}: {count}." for name, count in counts.items() if count)])


def _ending(position: Position) -> str:
    if position.winner == "wit":
        return "Wit wins: every pellet is eaten."
    if position.turns.lives:
        return "The monsters win: Wit is trapped at the start."
    if position.pellets:
        return "The monsters win: Wit has no life left."
    return "The monsters win: the last pellet cost Wit his last life."


def draw_squares(maze: Maze, marked: Collection[Square]) -> str:
    """The maze with its numbers along the top and the side, and some squares in brackets."""
    lines = ["   " + "".join(f"{x:2} " for x in range(maze.width))]
    for y, row in enumerate(maze.rows):
        cells = (
            f"[{cell}]" if maze.square(x, y) in marked else "###" if cell == "#" else f" {cell} "
            for x, cell in enumerate(row)
        )
        lines.append(f"{y:2} {''.join(cells)}")
    return "\n".join(line.rstrip() for line in lines)

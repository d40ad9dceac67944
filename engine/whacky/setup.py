"""The set-up lines of a record: `maze`, `row`, `option` and `set`."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from engine.text import InputError, Statement
from engine.whacky.dice import PIECES, Piece
from engine.whacky.maze import BUILT_IN, Maze, Square, load_maze, mask_of, parse_maze, squares_in
from engine.whacky.position import Catch, Position
from engine.whacky.turns import LIVES, OPENING_THROWS

KEYWORDS = ("maze", "row", "option", "set")

_CATCHES: tuple[Catch, ...] = ("pass", "land")
_ROLLS_DUE = {"monsters": 0, "wit": 1}
# In a record, `#` starts a comment, so a `row` spells its walls with this.
_WALL = "x"


def read_setup(statements: Sequence[Statement]) -> Position:
    position = Position.opening(_read_maze(statements))
    placed: dict[Piece, Statement] = {}
    for statement in statements:
        if statement.words[0] == "option":
            name, value = statement.arguments("option catch land", 2)
            statement.choice(name, ["catch"], "option")
            position = replace(position, catch=statement.choice(value, _CATCHES, "way to catch"))
        elif statement.words[0] == "set":
            position = _set(position, statement)
            placed |= {piece: statement for piece in PIECES if piece == statement.words[1]}
    for piece, statement in sorted(placed.items(), key=lambda item: -item[1].line):
        for other in PIECES:
            if other != piece and position.square_of(other) == position.square_of(piece):
                both = f"{piece} and {other} are both on {statement.words[2]}"
                raise statement.error(f"{both}: give each piece a square of its own")
    return position


def read_square(statement: Statement, word: str, maze: Maze) -> Square:
    x, y = statement.square(word)
    if not maze.contains(x, y):
        corner = f"{maze.width - 1},{maze.height - 1}"
        raise statement.error(f"{x},{y} is outside the maze, which runs from 0,0 to {corner}")
    return maze.square(x, y)


def _read_maze(statements: Sequence[Statement]) -> Maze:
    named = [statement for statement in statements if statement.words[0] == "maze"]
    rows = [statement for statement in statements if statement.words[0] == "row"]
    if extra := (named + rows[:1])[1:]:
        raise extra[0].error('a record has one maze: keep one "maze" line, or the "row" lines')
    if rows:
        drawn = {row.line: row.arguments("row xx.o.xx", 1)[0] for row in rows}
        text = "\n".join(drawn.get(line, "") for line in range(1, rows[-1].line + 1))
        return parse_maze(text.replace(_WALL, "#"), rows[0].source)
    if not named:
        return load_maze("reference")
    statement = named[0]
    statement.arguments("maze starter", 1, len(statement.words))
    try:
        return load_maze(statement.typed_after(1), Path(statement.source).parent)
    except InputError as error:
        raise statement.error(str(error)) from None


def _set(position: Position, statement: Statement) -> Position:
    word, *values = statement.arguments("set wit 6,6", 1, len(statement.words))
    what = statement.choice(word, (*PIECES, "lives", "pellets", "turn"), "thing to set")
    if what == "pellets":
        statement.arguments("set pellets 1,1 6,1", 2, len(statement.words))
        pellets = mask_of(_pellet(statement, value, position.maze) for value in values)
        return replace(position, pellets=pellets)
    if what == "lives":
        lives = statement.number(statement.arguments("set lives 1", 2)[1], "lives")
        if not 1 <= lives <= LIVES:
            raise statement.error(f"lives must be 1 to {LIVES}, not {lives}")
        return replace(position, turns=replace(position.turns, lives=lives))
    if what == "turn":
        side = statement.choice(statement.arguments("set turn wit", 2)[1], _ROLLS_DUE, "side")
        return replace(position, turns=replace(position.turns, rolls_left=_ROLLS_DUE[side]))
    square = read_square(statement, statement.arguments(f"set {what} 6,6", 2)[1], position.maze)
    if not position.maze.is_open(*position.maze.xy(square)):
        raise statement.error(f"{values[0]} is a wall or the cage: set {what} on an open square")
    return position.place(statement.choice(what, PIECES, "piece"), square)


def _pellet(statement: Statement, word: str, maze: Maze) -> Square:
    square = read_square(statement, word, maze)
    if not maze.pellets >> square & 1:
        raise statement.error(f"the maze has no pellet at {word}: name a square drawn as . or o")
    return square


def write_setup(setup: Position) -> Iterator[str]:
    """A maze that is not built in is written out, so that the record needs no other file."""
    maze, opening = setup.maze, Position.opening(setup.maze)
    if maze.name in BUILT_IN and load_maze(maze.name) == maze:
        yield f"maze {maze.name}"
    else:
        yield from (f"row {row.replace('#', _WALL)}" for row in maze.rows)
    if setup.catch != opening.catch:
        yield f"option catch {setup.catch}"
    for piece in PIECES:
        if setup.square_of(piece) != opening.square_of(piece):
            yield f"set {piece} {maze.label(setup.square_of(piece))}"
    if setup.turns.lives != LIVES:
        yield f"set lives {setup.turns.lives}"
    if setup.pellets != opening.pellets:
        yield f"set pellets {' '.join(map(maze.label, squares_in(setup.pellets)))}"
    if setup.turns.rolls_left != OPENING_THROWS:
        yield f"set turn {setup.turns.turn}"

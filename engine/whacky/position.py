"""Where everything stands, and the rules that change it. The primitive is one `step`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Self

from engine.whacky.dice import MONSTERS, Monster, Piece, Throw
from engine.whacky.maze import DIRECTIONS, Maze, Square, SquareSet
from engine.whacky.turns import Side, Turns

Catch = Literal["pass", "land"]

MOST_TO_LEAVE_THE_CAGE = 6


class IllegalPlayError(ValueError):
    """Something that the rules forbid. `rule` names the reason, for a program to translate."""

    def __init__(self, rule: str, message: str) -> None:
        super().__init__(message)
        self.rule = rule


class Move(NamedTuple):
    """A throw that is being walked."""

    piece: Piece
    steps_left: int
    came_from: Square | None = None
    """For a monster, the square that it may not step back to."""
    met_wit: bool = False


@dataclass(frozen=True, slots=True)
class Position:
    """A game at one moment: the pieces, the pellets and whose turn it is."""

    maze: Maze
    wit: Square
    monsters: tuple[Square, ...]
    """In the order of `MONSTERS`. A caged monster is on `maze.cage`."""
    pellets: SquareSet
    """Those that are still up."""
    turns: Turns
    catch: Catch = "pass"
    move: Move | None = None

    @classmethod
    def opening(cls, maze: Maze, catch: Catch = "pass") -> Self:
        """Rule 1."""
        return cls(maze, maze.start, (maze.cage,) * len(MONSTERS), maze.pellets, Turns(), catch)

    @property
    def winner(self) -> Side | None:
        return self.turns.winner

    def square_of(self, piece: Piece) -> Square:
        return self.wit if piece == "wit" else self.monsters[MONSTERS.index(piece)]

    def place(self, piece: Piece, square: Square) -> Self:
        """Puts a piece down, with no rule applied."""
        if piece == "wit":
            return replace(self, wit=square)
        n = MONSTERS.index(piece)
        return replace(self, monsters=(*self.monsters[:n], square, *self.monsters[n + 1 :]))

    def summary(self) -> dict[str, Any]:
        """The keys of `whacky replay --json`."""
        monsters = {
            colour: None if square == self.maze.cage else list(self.maze.xy(square))
            for colour, square in zip(MONSTERS, self.monsters, strict=True)
        }
        places = {"wit": list(self.maze.xy(self.wit)), "monsters": monsters}
        return self.turns.summary(self.pellets) | places

    def throw(self, throw: Throw) -> Self:
        """Begins a move. Rules 11 and 14: with no legal route, the turn has passed at once."""
        self._check_between_moves()
        if self.turns.turn == "wit" and throw.piece != "wit":
            raise IllegalPlayError("turn", f"{throw.piece} cannot move: it is Wit's turn")
        if self.turns.turn == "monsters" and throw.piece == "wit":
            raise IllegalPlayError("turn", "Wit cannot move: it is the monsters' turn")
        thrown = replace(self, turns=self.turns.throw(), move=Move(*throw))
        if throw.piece != "wit" and (self.stays_caged(throw) or not any(thrown.legal_steps())):
            return replace(thrown, move=None)
        return thrown

    def stays_caged(self, throw: Throw) -> bool:
        """Rule 11: a caged monster leaves only on 1 to 6."""
        caged = self.square_of(throw.piece) == self.maze.cage
        return caged and throw.number > MOST_TO_LEAVE_THE_CAGE

    def legal_steps(self) -> Iterator[str]:
        """The directions that begin a legal route for the rest of the move."""
        if self.move is None:
            return
        here = self.square_of(self.move.piece)
        if self.move.piece == "wit":
            yield from self.maze.exits[here]
            return
        for direction, square in monster_ways(self.maze, here, self.move.came_from):
            if self._can_finish(square, here, self.move.steps_left - 1, self.move.piece):
                yield direction

    def step(self, direction: str) -> Self:
        """One step of the move: `U`, `D`, `L` or `R`. The last step ends the move."""
        self._check_not_over()
        if self.move is None:
            raise IllegalPlayError("throw", "there is no step left to take: throw first")
        if self.move.piece == "wit":
            return self._step_wit(self.move, direction)
        return self._step_monster(self.move, direction)

    def slip(self, monster: Monster, square: Square) -> Self:
        """Rules 20 and 21: the monsters' player pressed a pellet by accident."""
        self._check_between_moves()
        if self.square_of(monster) == self.maze.cage:
            raise IllegalPlayError("slip", f"{monster} is caged: only a monster that is out slips")
        after = self.credit(square)
        if self.maze.yellow >> square & 1:
            return replace(after.place(monster, self.maze.cage), turns=after.turns.save_power())
        return after

    def credit(self, square: Square) -> Self:
        """Counts a pellet as eaten, with no power. The last one wins."""
        self._check_not_over()
        if not self.pellets >> square & 1:
            where = self.maze.label(square)
            raise IllegalPlayError("pellet", f"no pellet is up at {where}: name one that is")
        return replace(self, pellets=self.pellets & ~(1 << square))._win_on_last_pellet()

    def spend_power(self) -> Self:
        """Rule 22."""
        self._check_between_moves()
        if not self.turns.saved_powers:
            why = "he saves one when a monster slips on a yellow pellet"
            raise IllegalPlayError("power", f"Wit has no saved power: {why}")
        return replace(self, turns=self.turns.spend_power())

    def _step_wit(self, move: Move, direction: str) -> Self:
        """Rules 4 to 7."""
        square = self.maze.exits[self.wit].get(direction)
        if square is None:
            raise self._blocked("Wit", self.wit, direction)
        rest = Move("wit", move.steps_left - 1) if move.steps_left > 1 else None
        pellets = self.pellets & ~(1 << square)
        # This runs between a press and its light, and `replace` takes twice as long.
        after = type(self)(self.maze, square, self.monsters, pellets, self.turns, self.catch, rest)
        if square in self.monsters:
            if not self.turns.powered:
                return after._suicide()
            after = after._send_to_cage(square)
        if (self.pellets & self.maze.yellow) >> square & 1:
            after = replace(after, turns=after.turns.power_up())
        return after._win_on_last_pellet()

    def _suicide(self) -> Self:
        """Rules 8 and 9."""
        if self.pellets:
            return self._lose_life()
        return replace(self, turns=self.turns.lose_life())._win_on_last_pellet()

    def _step_monster(self, move: Move, direction: str) -> Self:
        """Rules 12 to 16."""
        here = self.square_of(move.piece)
        square = self.maze.next_to[here].get(direction)
        if square is None:
            raise self._blocked(move.piece, here, direction)
        steps_left = move.steps_left - 1
        if (direction, square) not in monster_ways(self.maze, here, move.came_from):
            what = f"{move.piece} cannot step back at {self.maze.label(here)}"
            raise IllegalPlayError("back", f"{what}: a monster only turns back at a handle")
        if not self._can_finish(square, here, steps_left, move.piece):
            what = f"{move.piece} cannot end its move by way of {self.maze.label(square)}"
            why = "a monster uses its whole throw, and may not end on another monster"
            raise IllegalPlayError("route", f"{what}: {why}")
        after = self.place(move.piece, square)
        met_wit = square == self.wit or (move.met_wit and self.catch == "pass")
        if steps_left:
            return replace(after, move=Move(move.piece, steps_left, here, met_wit))
        return after._lose_life() if met_wit else replace(after, move=None)

    def _can_finish(self, square: Square, came_from: Square, steps: int, monster: Piece) -> bool:
        """Rule 14: a monster may pass the others, but may not end on one."""
        if not steps:
            return all(
                at != square or colour == monster
                for colour, at in zip(MONSTERS, self.monsters, strict=True)
            )
        ways = monster_ways(self.maze, square, came_from)
        return any(self._can_finish(to, square, steps - 1, monster) for _, to in ways)

    def _lose_life(self) -> Self:
        """Rules 17 to 19."""
        after = replace(self, turns=self.turns.lose_life(), move=None)
        if after.winner:
            return after
        after = replace(after._send_to_cage(self.maze.start), wit=self.maze.start)
        guards = set(self.maze.next_to[self.maze.start].values()) & set(after.monsters)
        return replace(after, turns=after.turns.trap()) if len(guards) >= 2 else after

    def _send_to_cage(self, square: Square) -> Self:
        monsters = tuple(self.maze.cage if at == square else at for at in self.monsters)
        return replace(self, monsters=monsters)

    def _win_on_last_pellet(self) -> Self:
        """Rule 9."""
        if self.pellets:
            return self
        return replace(self, turns=self.turns.eat_last_pellet(), move=None)

    def _blocked(self, who: str, here: Square, direction: str) -> IllegalPlayError:
        if direction not in DIRECTIONS:
            return IllegalPlayError("wall", f'"{direction}" is no direction: use U, D, L or R')
        what = f"{who} cannot step {direction} from {self.maze.label(here)}"
        if direction in self.maze.exits[here]:
            why = "a monster cannot use the tunnel, and bounces off the handle"
            return IllegalPlayError("tunnel", f"{what}: {why}")
        ways = (self.maze.exits if who == "Wit" else self.maze.next_to)[here]
        return IllegalPlayError("wall", f"{what}: the way is closed, so go {' or '.join(ways)}")

    def _check_not_over(self) -> None:
        if self.winner:
            raise IllegalPlayError("over", "the game is over: nothing may follow its end")

    def _check_between_moves(self) -> None:
        self._check_not_over()
        if self.move:
            raise IllegalPlayError("move", "a move is under way: finish it first")


def monster_ways(maze: Maze, square: Square, came_from: Square | None) -> list[tuple[str, Square]]:
    """Rules 12 and 13: a monster never steps back, unless it bounces off the handle."""
    bounces = square in maze.mouths
    return [way for way in maze.next_to[square].items() if bounces or way[1] != came_from]

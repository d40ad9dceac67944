"""Whole games between computer players, to learn who wins on a maze and how long it takes."""

from collections.abc import Callable
from typing import NamedTuple

from engine.whacky.computer import Level, choose_route
from engine.whacky.dice import Dice
from engine.whacky.maze import Square, SquareSet
from engine.whacky.position import Position
from engine.whacky.routes import walk
from engine.whacky.turns import Side

Player = Callable[[Position, Dice, int], str]
"""Gives the route for a move, from the position, the dice and the count of throws so far."""


class Result(NamedTuple):
    """How one whole game went."""

    winner: Side
    throws: int
    steps: int
    pellets: SquareSet
    """Those that were still up."""
    catches: tuple[Square, ...]
    """The squares where Wit lost his lives."""
    trapped: bool
    """Whether rule 19 ended it."""


def computer(level: Level) -> Player:
    return lambda position, dice, throws: choose_route(position, level, dice, throws)


def play_game(position: Position, wit: Player, monsters: Player, dice: Dice) -> Result:
    throws = steps = 0
    catches = []
    while not position.winner:
        wits_turn = position.turns.turn == "wit"
        position = position.throw(dice.throw_wit() if wits_turn else dice.throw_monsters())
        throws += 1
        if position.move:
            route = (wit if wits_turn else monsters)(position, dice, throws)
            steps += len(route)
            before = walk(position, route[:-1])
            position = before.step(route[-1])
            if position.turns.lives < before.turns.lives:
                catches.append(
                    before.maze.exits[before.wit][route[-1]] if wits_turn else before.wit
                )
    trapped = position.winner == "monsters" and position.turns.lives > 0
    return Result(position.winner, throws, steps, position.pellets, tuple(catches), trapped)

"""Whole routes: where a move can end, and the ways there. A route is a string of `UDLR`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from engine.whacky.dice import Throw
from engine.whacky.maze import Square, SquareSet, mask_of
from engine.whacky.position import Move, Position


def walk(position: Position, route: str) -> Position:
    for direction in route:
        position = position.step(direction)
    return position


def suppose(position: Position, throw: Throw) -> Position:
    """The position with `throw` just thrown, whoever's turn it was."""
    if position.winner:
        return position
    wit = throw.piece == "wit"
    power_rolls = position.turns.power_rolls if wit else 0
    turns = replace(position.turns, rolls_left=int(wit), power_rolls=power_rolls)
    return replace(position, turns=turns, move=None).throw(throw)


def routes(position: Position) -> Iterator[str]:
    """Every legal route for the rest of the move. There can be tens of thousands."""
    for direction in position.legal_steps():
        after = position.step(direction)
        if after.move is None:
            yield direction
        else:
            yield from (direction + rest for rest in routes(after))


def end_squares(position: Position) -> dict[Square, str]:
    """Each square where the move can end, with a good route to it: it eats well, or catches."""
    if position.move is None:
        return {}
    if position.move.piece != "wit":
        return _monster_ends(position, position.move)
    endings = (way for layer in _wit_ways(position, position.move) for way in layer if way.ended)
    greediest_last = sorted(endings, key=lambda way: -way.pellets.bit_count())
    return {way.square: way.route for way in greediest_last}


def ends(position: Position) -> SquareSet:
    """The squares of `end_squares`, without the routes. For Wit that is far quicker."""
    maze, move = position.maze, position.move
    if move is None:
        return 0
    # Where the last pellet can end the move, it matters which ones a route has eaten.
    if move.piece != "wit" or position.pellets.bit_count() < move.steps_left:
        return _ends_by_search(position)
    monsters, yellow = mask_of(position.monsters), position.pellets & maze.yellow
    weak, powered = (0, 1 << position.wit) if position.turns.powered else (1 << position.wit, 0)
    suicides = 0
    for _ in range(move.steps_left):
        weak, powered = weak and maze.around(weak), powered and maze.around(powered)
        suicides |= weak & monsters
        weak &= ~monsters
        weak, powered = weak & ~yellow, powered | weak & yellow
    return suicides | weak | powered


def shortest_way(position: Position, square: Square) -> str | None:
    """Wit's shortest way to `square` in the steps that he has, with no suicide before it.

    On a tie it is the way with most pellets. It stops short if it eats the last pellet.
    """
    if position.move is None or position.move.piece != "wit":
        return None
    for direction, neighbour in position.maze.exits[position.wit].items():
        if neighbour == square:
            return direction
    # A pellet that nobody can reach keeps the last real one from ending the search.
    endless = replace(position, pellets=position.pellets | 1 << position.maze.cage)
    for layer in _wit_ways(endless, position.move):
        if arrivals := [way for way in layer if way.square == square]:
            return _until_the_end(position, min(arrivals, key=_pellets_left).route)
    return None


@lru_cache(maxsize=1)
def _ends_by_search(position: Position) -> SquareSet:
    return mask_of(end_squares(position))


def _until_the_end(position: Position, route: str) -> str:
    for taken, direction in enumerate(route, 1):
        position = position.step(direction)
        if position.move is None:
            return route[:taken]
    return route


class _Way(NamedTuple):
    square: Square
    route: str
    pellets: SquareSet
    powered: bool
    ended: bool


def _pellets_left(way: _Way) -> int:
    return way.pellets.bit_count()


def _wit_ways(position: Position, move: Move) -> Iterator[list[_Way]]:
    """For each step in turn, the greediest way to each square.

    This can run between a press and its light, so it keeps only what can end a move early.
    """
    maze = position.maze
    layer = [_Way(position.wit, "", position.pellets, position.turns.powered, False)]
    for steps_left in reversed(range(move.steps_left)):
        best: dict[tuple[int, bool, int], _Way] = {}
        for way in (way for way in layer if not way.ended):
            for direction, square in maze.exits[way.square].items():
                pellets = way.pellets & ~(1 << square)
                suicide = square in position.monsters and not way.powered
                powered = way.powered or bool((way.pellets ^ pellets) & maze.yellow and not suicide)
                count = pellets.bit_count()
                key = square, powered, pellets if count <= steps_left else -1
                if key not in best or count < _pellets_left(best[key]):
                    ended = suicide or not pellets or not steps_left
                    best[key] = _Way(square, way.route + direction, pellets, powered, ended)
        layer = list(best.values())
        yield layer


def _monster_ends(position: Position, move: Move) -> dict[Square, str]:
    layer = {position: ""}
    for _ in range(move.steps_left - 1):
        layer = {
            before.step(direction): route + direction
            for before, route in layer.items()
            for direction in before.legal_steps()
        }
    found: dict[Square, str] = {}
    for before, route in layer.items():
        for direction in before.legal_steps():
            square = position.maze.next_to[before.square_of(move.piece)][direction]
            if square not in found or before.step(direction).turns.lives < position.turns.lives:
                found[square] = route + direction
    return found

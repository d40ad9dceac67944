"""The computer as the monsters: they stroll, chase, or close in on the pellets that Wit wants."""

from dataclasses import dataclass
from random import Random

from engine.whacky.computer.chart import chart_of
from engine.whacky.computer.danger import danger_in
from engine.whacky.computer.progress import Progress
from engine.whacky.dice import Dice
from engine.whacky.maze import Square, mask_of, squares_in
from engine.whacky.position import Move, Position, monster_ways

_SHORTLIST = 6
_ENDS_A_SLICE = 2
_GUARDING = 0.3
"""The weight of threatening the pellets. Much more makes a game a stand-off."""

Ends = dict[Square, str]
"""A route to each square where the move can end."""


@dataclass(frozen=True, slots=True)
class Style:
    chases: float
    """The share of moves that go for Wit. The rest stroll, and catch him only if they must."""
    plans: bool = False


STYLES = {"easy": Style(0.4), "normal": Style(0.8), "hard": Style(1, plans=True)}


def think(
    position: Position, move: Move, style: Style, dice: Dice, progress: Progress | None
) -> str | Progress:
    if progress:
        return _judge(position, move, dice, progress)
    catches, misses = _ends(position, move)
    if dice.random.random() >= style.chases:
        return dice.random.choice(list((misses or catches).values()))
    if catches and style.plans:
        # Rules 18 and 19: next to `S` it may trap him, but on `S` it would go to the cage.
        start = position.maze.start
        ends = {square: route for square, route in catches.items() if square != start} or catches
        return _nearest_first(position, start, ends, dice.random)[0]
    nearest = _nearest_first(position, position.wit, catches or misses, dice.random)
    return Progress(tuple(nearest[:_SHORTLIST])) if style.plans and nearest[1:] else nearest[0]


def _ends(position: Position, move: Move) -> tuple[Ends, Ends]:
    """Rules 12 to 15: the routes that catch Wit, and those that do not."""
    maze, wit, passing = position.maze, position.wit, position.catch == "pass"
    origin = position.square_of(move.piece)
    layer = {(origin, move.came_from, move.met_wit): ""}
    for _ in range(move.steps_left):
        layer = {
            (square, here, square == wit or (met and passing)): route + direction
            for (here, came_from, met), route in layer.items()
            for direction, square in monster_ways(maze, here, came_from)
        }
    others = list(position.monsters)
    others.remove(origin)
    catches: Ends = {}
    misses: Ends = {}
    for (square, _, met), route in layer.items():
        if square not in others:
            (catches if met else misses)[square] = route
    return catches, misses


def _nearest_first(position: Position, target: Square, ends: Ends, random: Random) -> list[str]:
    steps = chart_of(position.maze).distances(1 << target, mask_of(ends), tunnel=False)
    return [ends[end] for end in sorted(ends, key=lambda end: steps[end] + random.random())]


def _judge(position: Position, move: Move, dice: Dice, progress: Progress) -> str | Progress:
    best = [*progress.best]
    for route in progress.routes[:_ENDS_A_SLICE]:
        square = position.square_of(move.piece)
        for direction in route:
            square = position.maze.next_to[square][direction]
        best.append((_pressure(position.place(move.piece, square), dice), route))
    # The first of equals is the nearest to Wit.
    leader, rest = max(best, key=lambda scored: scored[0]), progress.routes[_ENDS_A_SLICE:]
    return Progress(rest, (leader,)) if rest else leader[1]


def _pressure(position: Position, dice: Dice) -> float:
    """The risk that Wit must run after his next throw, at its least and on average, and later."""
    chart, danger = chart_of(position.maze), danger_in(position, dice)
    risks, free = danger.risks(position.monsters), ~mask_of(position.monsters)
    pressure, reach = 0.0, 1 << position.wit
    for number in range(1, max(dice.wit) + 1):
        reach = chart.spread(reach, tunnel=True) & free
        if faces := dice.wit.count(number):
            ends = [risks.get(square, 0) for square in squares_in(reach)] or [1]
            pressure += faces * (min(ends) + sum(ends) / len(ends))
    guarded = sum(risk for square, risk in risks.items() if position.pellets >> square & 1)
    return pressure / len(dice.wit) + _GUARDING * guarded / position.pellets.bit_count()

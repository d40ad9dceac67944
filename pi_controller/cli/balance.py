"""Plays computer games on a maze, and says who wins and how long a game lasts.

Try a maze this way before you drill it. The dice and the way to catch come from the settings.

examples:
  whacky balance my.maze
  whacky balance starter --games 400
  whacky balance my.maze --wit hard --monsters normal --catch land
"""

import argparse
import multiprocessing
import signal
import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from math import sqrt
from statistics import fmean, median
from typing import get_args

from tqdm import tqdm

from engine.whacky.balance import Result, computer, play_game
from engine.whacky.computer import LEVELS, Level
from engine.whacky.dice import Dice
from engine.whacky.maze import BUILT_IN, Maze, Square, load_maze, squares_in
from engine.whacky.position import Catch, Position
from pi_controller.cli import CommandError
from pi_controller.cli._options import add_config_option, settings_from
from pi_controller.settings.schema import DiceSettings

Pairing = tuple[Level, Level]
"""Wit's level, then the monsters'."""

_MOST_GAMES = 10_000
_CHILD: Pairing = ("easy", "easy")
_EQUALS: Pairing = ("normal", "normal")
_EXPERTS: Pairing = ("hard", "hard")
# A guess at people's pace: nobody has been timed.
_THROW_S, _STEP_S = 3.0, 0.6


def configure(parser: argparse.ArgumentParser) -> None:
    option = parser.add_argument
    option("maze", metavar="MAZE", help=f"a maze file, or one of {', '.join(BUILT_IN)}")
    option("--games", type=int, default=100, metavar="N", help="for each pairing (default: 100)")
    option("--wit", choices=LEVELS, help="Wit's level (default: each level against its equal)")
    option("--monsters", choices=LEVELS, help="the monsters' level")
    option("--catch", choices=get_args(Catch), help="how a monster catches Wit")
    option("--seed", type=int, default=0, metavar="N", help="another seed plays other games")
    add_config_option(parser)


def run(arguments: argparse.Namespace) -> int:
    if not 1 <= arguments.games <= _MOST_GAMES:
        raise CommandError(f"--games must be 1 to {_MOST_GAMES}, not {arguments.games}")
    settings = settings_from(arguments)
    opening = Position.opening(load_maze(arguments.maze), arguments.catch or settings.game.catch)
    pairings = _pairings(arguments.wit, arguments.monsters)
    first = arguments.seed * _MOST_GAMES
    results = _play_all(opening, settings.dice, pairings, range(first, first + arguments.games))
    print("\n".join(report(opening, results)))
    return 0


def _pairings(wit: Level | None, monsters: Level | None) -> list[Pairing]:
    if wit or monsters:
        return list(product([wit] if wit else LEVELS, [monsters] if monsters else LEVELS))
    return [_CHILD, _EQUALS, _EXPERTS]


def _play_all(
    opening: Position, faces: DiceSettings, pairings: Sequence[Pairing], seeds: range
) -> dict[Pairing, list[Result]]:
    results: dict[Pairing, list[Result]] = {pairing: [] for pairing in pairings}
    # The pairings take turns, so that the bar's estimate holds from the start.
    games = list(product(seeds, pairings))
    bare = Maze(opening.maze.name, opening.maze.rows)  # With no tables to send for every game.
    play = partial(_play, bare, opening.catch, faces)
    with multiprocessing.get_context("spawn").Pool(initializer=_leave_ctrl_c_to_the_parent) as pool:
        played = _with_progress(pool.imap(play, games), len(games))
        for result, (_, pairing) in zip(played, games, strict=True):
            results[pairing].append(result)
    return results


def _with_progress(results: Iterable[Result], total: int) -> Iterator[Result]:
    """A bar on a terminal. A log cannot be redrawn, so it gets a line at each quarter."""
    if sys.stderr.isatty():
        yield from tqdm(results, total=total, unit="game", leave=False)
        return
    quarters = {total * quarter // 4 for quarter in range(1, 5)}
    for played, result in enumerate(results, 1):
        if played in quarters:
            print(f"{played / total:4.0%}  {played}/{total} games", file=sys.stderr)
        yield result


def _leave_ctrl_c_to_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _play(maze: Maze, catch: Catch, faces: DiceSettings, game: tuple[int, Pairing]) -> Result:
    seed, (wit, monsters) = game
    dice = Dice(faces.wit, faces.number, faces.colour, seed)
    return play_game(Position.opening(maze, catch), computer(wit), computer(monsters), dice)


def report(opening: Position, results: dict[Pairing, list[Result]]) -> Iterator[str]:
    maze, games = opening.maze, [result for played in results.values() for result in played]
    pellets = f"{maze.pellets.bit_count()} pellets, {maze.yellow.bit_count()} yellow"
    each = len(games) // len(results)
    yield f'{maze.name}: {pellets}, catch "{opening.catch}", games a pairing: {each}\n'
    yield "Wit     Monsters  Wit wins  Likely range  Throws  Minutes"
    for (wit, monsters), played in results.items():
        likely = "{:.0%} to {:.0%}".format(*_likely_range(played))
        length = f"{median(result.throws for result in played):6.0f}  {_minutes(played):7.1f}"
        yield f"{wit:8}{monsters:10}{_wins(played):8.0%}  {likely:>12}  {length}"
    yield ""
    yield from _verdicts(opening, results)
    yield from _trouble_spots(maze, games)


def _wins(games: Sequence[Result]) -> float:
    return fmean(game.winner == "wit" for game in games)


def _likely_range(games: Sequence[Result]) -> tuple[float, float]:
    """Wilson's 95% interval, which holds even when one side wins every game."""
    share, pull = _wins(games), 1.96**2 / len(games)
    spread = sqrt(pull * share * (1 - share) + pull**2 / 4)
    return max(0, share + pull / 2 - spread) / (1 + pull), (share + pull / 2 + spread) / (1 + pull)


def _minutes(games: Sequence[Result]) -> float:
    return median(game.throws * _THROW_S + game.steps * _STEP_S for game in games) / 60


def _verdicts(opening: Position, results: dict[Pairing, list[Result]]) -> Iterator[str]:
    pairing = _EQUALS if _EQUALS in results else next(iter(results))
    games, (low, high) = results[pairing], _likely_range(results[pairing])
    lead = "With {} Wit and {} monsters,".format(*pairing)
    if high < 0.4:
        yield f"{lead} the maze favours the monsters."
        land = ', or set game.catch to "land"' if opening.catch == "pass" else ""
        yield f"  Add a yellow pellet or a tunnel, turn some pellets into _{land}."
    elif low > 0.6:
        yield f"{lead} the maze favours Wit."
        yield "  Add pellets, take away a yellow one, or close some side ways."
    else:
        yield f"{lead} neither side is clearly favoured."
    yield f"Such a game takes people about {_minutes(games):.1f} minutes. Fewer pellets shorten it."
    if _CHILD in results:
        often = "usually wins" if _wins(results[_CHILD]) >= 0.5 else "usually loses"
        yield f"A child who just takes the most pellets {often} against the easy monsters."


def _trouble_spots(maze: Maze, games: Sequence[Result]) -> Iterator[str]:
    if caught := Counter(square for game in games for square in game.catches):
        yield f"Wit is caught most at {_commonest(maze, caught)}. A side way there helps him."
    if left := Counter(square for game in games for square in squares_in(game.pellets)):
        yield f"When he loses, pellets are left most at {_commonest(maze, left)}."
    if (trapped := fmean(game.trapped for game in games)) >= 0.05:
        yield f"{trapped:.0%} of games end with Wit trapped at S. Move S farther from M."


def _commonest(maze: Maze, counts: Counter[Square]) -> str:
    return " and ".join(maze.label(square) for square, _ in counts.most_common(3))

"""Show today's games, the best results and the totals. The board can go on playing.

examples:
  whacky stats                          the figures on the operator's page
  whacky stats --csv > games.csv        every stored game, for a spreadsheet
  whacky stats --record 12 > 12.game    one game, for "whacky replay"
"""

import argparse
import sys
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import msgspec

from pi_controller import store
from pi_controller.cli._options import add_config_option, settings_from
from pi_controller.faults import CommandError


def configure(parser: argparse.ArgumentParser) -> None:
    add_config_option(parser)
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print the figures as JSON")
    form.add_argument("--csv", action="store_true", help="print every stored game as CSV")
    form.add_argument("--record", type=int, metavar="ID", help="print this game's record")


def run(arguments: argparse.Namespace) -> int:
    folder = store.data_folder(settings_from(arguments))
    try:
        if arguments.record is not None:
            _export(_record(folder, arguments.record))
        elif arguments.csv:
            _export(store.games_csv(folder))
        elif arguments.json:
            _export(msgspec.json.encode(store.read_statistics(folder)).decode() + "\n")
        else:
            _show(store.read_statistics(folder), folder)
    except store.StoreError as error:
        raise CommandError(f"Cannot read the saved games. {error}") from None
    return 0


def _export(text: str) -> None:
    """A file is UTF-8 with its own line ends, whatever the terminal is."""
    sys.stdout.buffer.write(text.encode())


def _record(folder: Path, number: int) -> str:
    if (record := store.read_record(folder, number)) is None:
        raise CommandError(f'Game {number} has no record. "whacky stats" shows which games do.')
    return record


def _show(figures: store.Statistics, folder: Path) -> None:
    if not figures.totals:
        print(f"No games are stored in {folder} yet.")
    else:
        print(f"Games today, {figures.day}: {figures.games_today}")
    _show_totals("Today", figures.totals_today)
    _show_games("Latest today", figures.today)
    _show_games("Best today", figures.best_today)
    _show_games("Best ever", figures.best_ever)
    _show_totals("All time", figures.totals)
    _show_table("Counters", ("name", "count"), figures.counters.items())


def _show_totals(title: str, totals: Mapping[str, store.Total]) -> None:
    rows = (
        (mode, total.games, total.won, total.time, total.abandoned, _duration(total.seconds))
        for mode, total in totals.items()
    )
    _show_table(title, ("mode", "games", "won", "out of time", "abandoned", "played"), rows)


def _show_games(title: str, games: Iterable[store.StoredGame]) -> None:
    rows = (
        (
            game.id,
            game.ended,
            game.mode,
            game.maze,
            " ".join(game.winners) or {"time": "out of time"}.get(game.ending, game.ending),
            game.score,
            _duration(game.seconds),
            "yes" if game.has_record else "",
        )
        for game in games
    )
    _show_table(title, ("id", "ended", "mode", "maze", "winner", "score", "took", "record"), rows)


def _show_table(title: str, heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [heading, *([str(cell) for cell in row] for row in rows)]
    if len(lines) == 1:
        return
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]
    print(f"\n{title}")
    for line in lines:
        cells = (
            cell + " " * (width - _width(cell)) for cell, width in zip(line, widths, strict=True)
        )
        print("  " + "  ".join(cells).rstrip())


def _width(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in text)


def _duration(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"

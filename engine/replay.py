"""Reads a record of either game."""

from typing import Any

from engine.moose import record as moose
from engine.text import InputError, read_text, statements
from engine.whacky import record as whacky


def replay(path: str) -> tuple[dict[str, Any], str]:
    """Where the game ends, as a summary and as text. An illegal record raises `InputError`."""
    lines = list(statements(read_text(path), path))
    if not lines or lines[0].words[0] != "game" or len(lines[0].words) != 2:
        line = lines[0].line if lines else 1
        raise InputError(path, line, 'a record begins with "game whacky" or "game moose"')
    if lines[0].choice(lines[0].words[1], ("whacky", "moose"), "game") == "moose":
        moose_game = moose.read_record(lines)
        return moose_game.summary(), moose.describe(moose_game)
    game = whacky.read_record(lines)
    return game.summary(), whacky.describe(game)

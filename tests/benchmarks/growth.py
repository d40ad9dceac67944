"""What a larger maze and a long history cost."""

import statistics
import time
from contextlib import closing

from pi_controller.core.game import dice_for
from pi_controller.games.api import Press, Push
from pi_controller.games.whacky.table import TABLE
from pi_controller.layout import CONSOLE_PIXELS, Layout
from pi_controller.output.scene import Scene
from pi_controller.settings import Settings
from pi_controller.store import database, open_store
from tests.benchmarks.figures import require
from tests.benchmarks.room import room
from tests.benchmarks.running import running

STORED_GAMES = 100_000

# 259 and 2,604 squares.
_SMALL_SIDE, _LARGE_SIDE = 16, 51
_ROUNDS = 5


def press_costs():
    """The mean microseconds for a press and its frame, on a maze and on ten times its squares."""
    rounds = [(_clear_a_room(_SMALL_SIDE), _clear_a_room(_LARGE_SIDE)) for _ in range(_ROUNDS)]
    return [statistics.median(costs) for costs in zip(*rounds, strict=True)]


def startups(scratch):
    """The median seconds to start with no stored game, and with `STORED_GAMES`."""
    folders = [_history(scratch / f"{games}-games", games) for games in (0, STORED_GAMES)]
    rounds = [[_startup(scratch, folder) for folder in folders] for _ in range(_ROUNDS)]
    return [statistics.median(seconds) for seconds in zip(*rounds, strict=True)]


def _clear_a_room(side):
    maze, walk = room(side)
    pixels = {square: pixel for pixel, square in enumerate(maze.squares, CONSOLE_PIXELS)}
    scene = Scene(Layout(maze, {}, pixels, CONSOLE_PIXELS + len(pixels), chips=0, console=True))
    dice = dice_for(Settings(), seed=1)
    state, _ = TABLE.handle(TABLE.begin(Settings(), maze), Push("roll", 0.0), 0.0, dice)
    scene.draw(TABLE.view(state), 0.0, 0.0, None, None)
    presses = walk[:-1]
    began = time.process_time()
    for square in presses:
        state, _ = TABLE.handle(state, Press([square]), 1.0, dice)
        scene.draw(TABLE.view(state), 1.0, 0.0, None, None)
    seconds = time.process_time() - began
    require(TABLE.view(state).pellets == 1 << walk[-1], "some presses ate no pellet")
    return 1e6 * seconds / len(presses)


def _history(folder, games):
    rows = ((f"{number:016x}", number % 202) for number in range(games))
    open_store(folder, threaded=False).close()
    connection = database.connect_to_write(folder / database.FILE_NAME, durable=False)
    with closing(connection), connection:
        connection.executemany(
            "INSERT INTO games (game_id, ended, mode, maze, winners, score, seconds, ending)"
            " VALUES (?, '2026-01-01 12:00:00', 'table', 'room', 'wit', ?, 600, 'won')",
            rows,
        )
    return folder


def _startup(scratch, data):
    with running(scratch, data=data) as run:
        return run.startup_s

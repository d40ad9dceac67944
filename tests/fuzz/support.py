"""The targets for a support file: the zip itself, and the recording inside a sound zip."""

import gzip
import json
import re
import tempfile
from functools import cache
from pathlib import Path
from random import Random

from pi_controller.commands import Mask
from pi_controller.simulation import Simulation
from pi_controller.simulation.replay import read_support, replay
from pi_controller.store import tape
from tests.fuzz.texts import clear_refusal, saved
from tests.pi_controller.simulation.recordings import stretches_of, write_zip

# The dice's state is 625 numbers, which would draw most of the mutations.
_DICE = json.dumps(Random(0).getstate()[1], separators=(",", ":")).encode()
_DICE_IN_SHORT = b"DICE"


def archive(data, folder):
    return _replayed(saved(folder, "support.zip", data))


def recording(data, folder):
    return _replayed(_zipped(data, folder))


def _zipped(lines, folder):
    whole = lines.replace(_DICE_IN_SHORT, _DICE, 1)
    return write_zip(folder / "support.zip", gzip.compress(whole, 1))


def _replayed(path):
    """Whether it reached the recorded states, or None if it was refused."""

    def say(text):
        assert text.replace("\n", "").isprintable(), ascii(text)[:200]

    with clear_refusal():
        return replay(read_support(path), say)


def archive_seeds():
    with tempfile.TemporaryDirectory() as folder:
        return [_zipped(lines, Path(folder)).read_bytes() for lines in (recording_seeds()[0], b"")]


@cache
def recording_seeds():
    return [_recorded(mode) for mode in ("table", "referee", "solo", "moose", "quickdraw")]


def _recorded(mode):
    with Simulation({"board.maze": "starter", "game.mode": mode, "lights.fps": 1}) as sim:
        sim.controller.command(Mask(sim.layout.maze.square(1, 1)))
        sim.tap("red", "blue", "green", "roll")
        sim.press("5,6")
        sim.fault("unplug")
        sim.wait(0.1)
        lines = b"".join(line + b"\n" for line in tape.lines_in(stretches_of(sim)[0].packed))
    return re.sub(rb"\[(\d+,){624}\d+\]", _DICE_IN_SHORT, lines)

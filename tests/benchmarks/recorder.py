"""What the recorder adds to a press, and how much of its room an hour of busy play takes."""

import logging
import random
import statistics
import time
from contextlib import closing
from tempfile import TemporaryDirectory
from types import SimpleNamespace

from hal.ports import Edge, Hardware, Snapshot
from hal.sim import VirtualClock
from pi_controller.board.layout import load_layout
from pi_controller.core.controller import Controller
from pi_controller.core.game import dice_for
from pi_controller.settings import Settings
from pi_controller.simulation import Simulation
from pi_controller.store import open_store, tape
from tests.benchmarks.budget import verdict
from tests.benchmarks.figures import require
from tests.soak.visitors import MODES, mash, play

_ROUNDS = 60
_MOST_ADDED = 1.05


def _nothing(*_):
    pass


def press_cost(recorded):
    """The median microseconds from a pellet's edge to the end of its batch, over a whole board."""
    settings, clock, listeners, costs = Settings(), VirtualClock(), [], []
    layout = load_layout(settings)
    board = SimpleNamespace(start=listeners.append, close=_nothing)
    pixels = SimpleNamespace(start=_nothing, close=_nothing, show=_nothing)
    with TemporaryDirectory() as folder:
        hardware = Hardware(clock, board, pixels=pixels)
        controller = Controller(settings, layout, hardware, open_store(folder), dice_for(settings))
        if not recorded:
            # A built-in function costs a tenth of an empty one of ours.
            controller.recorder.note = controller.recorder.end_turn = slice
        with closing(controller):
            controller.start()
            listeners[0]([Snapshot(0, 0.0)])
            for channel in range(len(layout.channels) - 1):
                clock.run_for(0.15)
                edges, began = [Edge(channel, True, clock.now())], time.perf_counter()
                listeners[0](edges)
                costs.append(time.perf_counter() - began)
            require(len(controller.status().pellets) == 1, "some presses ate no pellet")
    return 1e6 * statistics.median(costs)


def bytes_in_a_busy_hour():
    """One game after another with no pause, half of it mashing, and a sensor that flickers."""
    chance = random.Random(0)
    with Simulation({"lights.fps": 1}) as sim:
        sim.fault("chatter", "1,1")
        while sim.clock.now() < 3600:
            sim.start(chance.choice(MODES))
            mash(sim, chance, 60)
            play(sim, chance, 60)
        files = tape.stretch_files(sim.controller.data_folder)
        require(int(files[0].name[:9]) == 1, "the hour did not fit")
        return sum(path.stat().st_size for path in files)


def main():
    logging.disable(logging.WARNING)
    rounds = [(press_cost(False), press_cost(True)) for _ in range(_ROUNDS)]
    without, with_it = (statistics.median(costs) for costs in zip(*rounds, strict=True))
    ratio = statistics.median(recorded / bare for bare, recorded in rounds)
    print(f"A press: {without:.1f} µs without the recorder, and {with_it:.1f} µs with it.")
    print(f"  ratio {ratio:.3f}  <= {_MOST_ADDED}: {verdict(ratio <= _MOST_ADDED)}", flush=True)
    print(f"A busy hour: {bytes_in_a_busy_hour() / 2**20:.1f} of its {tape.MOST_BYTES >> 20} MiB.")


if __name__ == "__main__":
    main()

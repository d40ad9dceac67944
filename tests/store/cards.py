"""A data folder with something in every table, and ways to harm it."""

import shutil
import sqlite3
from contextlib import closing

from pi_controller.commands import Adjust, Mask
from pi_controller.simulation import Simulation
from pi_controller.store import EndedGame

STARTER = {"board.maze": "starter", "lights.fps": 1}
# A value in each table, in which one bit can be flipped with nothing that SQLite would notice.
MARKS = {
    "documents": b'"volume":20',
    "games": b"the-maze",
    "records": b"the record",
    "totals": b"the-modetime\x2b",
    "counters": b"the-counter\x2b",
    "set_aside": b"the document",
    "history": b"volume20",
}


def fill(folder, in_play=False):
    """The solenoid is off, the volume is 20, and the pellet at 1,1 is masked."""
    with Simulation(STARTER) as sim:
        sim.controller.command(Adjust(solenoid=False, volume=20))
        sim.controller.command(Mask(sim.layout.maze.square(1, 1)))
        ended = EndedGame("old", "the-mode", "the-maze", (), 7, 43.0, "time", "the record")
        sim._store.save({"odd": "the document"}, ended, {"the-counter": 43})
        sim._store.set_aside("odd")
        if in_play:
            sim.throw(2)
            sim.tap("caught")
        sim.controller.close()
        with closing(sqlite3.connect(sim.controller.data_folder / "whacky.db")) as database:
            database.execute("VACUUM")  # So that no stale copy of a row is left to flip.
        shutil.copytree(sim.controller.data_folder, folder, dirs_exist_ok=True)


def flip(folder, table):
    """Flips the last bit of the table's mark, and returns the file as it then is."""
    data = bytearray((folder / "whacky.db").read_bytes())
    mark = MARKS[table]
    data[data.index(mark) + len(mark) - 1] ^= 1
    (folder / "whacky.db").write_bytes(data)
    return bytes(data)

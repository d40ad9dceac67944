"""Makes support files from a simulation, and changes them."""

import gzip
import json
import zipfile

from pi_controller.simulation.replay import MANIFEST, Stretch, replay
from pi_controller.store import tape


def stretches_of(sim):
    sim.controller.recorder.write()
    files = tape.stretch_files(sim.controller.data_folder)
    return [Stretch(path.name, path.read_bytes()) for path in files]


def replayed(stretches):
    """Whether it matched, and what it told."""
    told = []
    return replay(stretches, told.append), told


def lines_of(stretch):
    return [json.loads(line) for line in tape.lines_in(stretch.packed)]


def packed(lines):
    return gzip.compress("".join(f"{json.dumps(line)}\n" for line in lines).encode())


def write_zip(path, *recordings, manifest='{"version": 1}'):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, manifest)
        for number, data in enumerate(recordings):
            archive.writestr(f"recording/{number:09}.jsonl.gz", data)
    return path

"""Measures the Mission Pinball Framework at its quickest: production mode, and plain handlers."""

import json
import os
import select
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from tests.benchmarks.figures import (
    CACHE,
    PATIENCE_S,
    PIXELS,
    PRESS_GAP_S,
    SENSORS,
    cpu_seconds,
    environment,
    peak_mib,
    require,
    show_figures,
    spread,
)

VERSION = "0.81.0"

# On the same Python as ours, or the ratios would compare interpreters.
_VENV = CACHE / "mpf-{}-python{}.{}.{}".format(VERSION, *sys.version_info)
_MPF = _VENV / "bin/mpf"
_FLOOD_EVENTS = 200 * SENSORS
_CONFIG = """\
#config_version=6
mpf: {report_crashes: never}
hardware: {platform: virtual}
bcp: {connections: [], servers: []}
custom_code: [probe.Probe]
playfields:
  playfield: {tags: default, default_source_device: None}
shows:
  all_lights:
    - {duration: 33ms, lights: {pellet: red}}
    - {duration: 33ms, lights: {pellet: blue}}
show_player:
  start_show: all_lights
"""


def prepare(folder):
    """Installs MPF if need be, builds its machine in `folder`, and fills its caches."""
    if not _MPF.exists():
        print(f"Installing MPF {VERSION} in {_VENV}", flush=True)
        subprocess.run([sys.executable, "-m", "venv", "--clear", _VENV], check=True)
        subprocess.run([_VENV / "bin/pip", "install", "--quiet", f"mpf=={VERSION}"], check=True)
    lines = ["switches:", *(f"  s{n}: {{number: {n}}}" for n in range(SENSORS))]
    lines += ["lights:", *(f"  l{n}: {{number: {n}, tags: pellet}}" for n in range(PIXELS))]
    (folder / "config").mkdir(parents=True)
    (folder / "config/config.yaml").write_text(_CONFIG + "\n".join(lines) + "\n")
    shutil.copy(Path(__file__).with_name("mpf_probe.py"), folder / "probe.py")
    subprocess.run(
        [_MPF, "build", "production_bundle", "-b"],
        cwd=folder,
        env=environment(TMPDIR=str(folder)),
        stdout=subprocess.DEVNULL,
        check=True,
    )
    with _running(folder):
        pass


def measure(folder, effort):
    with _running(folder) as machine:
        time.sleep(2)
        figures = {"startup": machine.startup_s} | _paced(machine, effort.paced_boards * SENSORS)
        # MPF has no rules to apply, so its one figure stands beside both of our modes.
        figures |= {f"referee_p{p}": figures[f"in_process_p{p}"] for p in (50, 99)}
        figures["memory"] = figures["memory_with_web"] = peak_mib(machine.process.pid)
        return figures | _flood(machine) | _show(machine, effort.show_s)


class _Machine:
    def __init__(self, folder):
        their_control, self._control = os.pipe()
        their_switches, self.switches = os.pipe()
        replies, their_replies = os.pipe()
        theirs = (their_control, their_switches, their_replies)
        self._replies = os.fdopen(replies)
        self._log = folder / "log"
        self._spawned_ns = time.monotonic_ns()
        with self._log.open("w") as log:
            # No media controller, no text interface, the virtual platform, production mode.
            self.process = subprocess.Popen(
                [_MPF, "game", folder, "-b", "-t", "-x", "-P"],
                env=environment(PROBE_FDS=json.dumps(theirs), TMPDIR=str(folder)),
                pass_fds=theirs,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        for descriptor in theirs:
            os.close(descriptor)

    def wait_until_ready(self):
        ready = self.read()
        require(ready["parts"] == [SENSORS, PIXELS], "MPF lacks some switches or lights")
        self.startup_s = (ready["ready_ns"] - self._spawned_ns) / 1e9

    def read(self):
        line = select.select([self._replies], [], [], PATIENCE_S)[0] and self._replies.readline()
        require(line, f"MPF gave no reply:\n{self._log.read_text()[-3000:]}")
        return json.loads(line)

    def ask(self, **request):
        os.write(self._control, json.dumps(request).encode())
        return self.read()

    def close(self):
        os.close(self._control)
        try:
            self.process.wait(20)
        except subprocess.TimeoutExpired:
            self.process.kill()
            self.process.wait()
        os.close(self.switches)
        self._replies.close()


@contextmanager
def _running(folder):
    machine = _Machine(folder)
    try:
        machine.wait_until_ready()
        yield machine
    finally:
        machine.close()


def _events(count):
    """Closes every switch in turn, then opens every one, and so on."""
    return [bytes((n % SENSORS, 1 - n // SENSORS % 2)) for n in range(count)]


def _paced(machine, count):
    machine.ask(expect=count)
    sent = []
    for event in _events(count):
        time.sleep(PRESS_GAP_S)
        sent.append(time.monotonic_ns())
        os.write(machine.switches, event)
    times = machine.read()
    lit = times["lit"]
    return spread("in_process", times["received"], lit) | spread("from_pipe", sent, lit)


def _flood(machine):
    machine.ask(expect=_FLOOD_EVENTS)
    with os.fdopen(machine.switches, "wb", closefd=False) as pipe:
        pipe.write(b"".join(_events(_FLOOD_EVENTS)))
    times = machine.read()
    require(len(times["received"]) == len(times["lit"]) == _FLOOD_EVENTS, "MPF lost events")
    return {"flood": _FLOOD_EVENTS * 1e9 / (times["lit"][-1] - times["received"][0])}


def _show(machine, seconds):
    time.sleep(3)  # Its log threads drain what the flood queued.
    machine.ask(expect=None, post="start_show")
    began, cpu_s = time.monotonic(), cpu_seconds(machine.process.pid)
    time.sleep(seconds)
    cpu_s = cpu_seconds(machine.process.pid) - cpu_s
    frames = machine.ask()["light_commands"] / PIXELS
    return show_figures(cpu_s, frames, time.monotonic() - began)

"""A `whacky run` process with 256 sensors and 256 pixels, played through its serial port."""

import marshal
import math
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from hal.chain import chips_for
from pi_controller.board.map_file import WiringMap, format_map
from pi_controller.layout import CONSOLE_PIXELS
from tests.benchmarks.figures import PATIENCE_S, PIXELS, SENSORS, environment, require
from tests.benchmarks.pico import Pico, presses_in
from tests.benchmarks.room import room

LIT = range(PIXELS - CONSOLE_PIXELS)
"""The channels whose pellets have a pixel, since the console takes the first 21. Only they are
timed."""

_SETTINGS = """\
board = {{maze = "room.maze", map = "room.map", port = "{port}"}}
web = {{enabled = {web}, host = "127.0.0.1", port = 0}}
system = {{hardware = "mock", data = "data"}}
"""


@contextmanager
def running(scratch, web=True, data=None):
    """`data` is a data folder to start from a copy of."""
    with TemporaryDirectory(dir=scratch) as folder:
        if data:
            shutil.copytree(data, Path(folder, "data"))
        run = Run(Path(folder), web)
        try:
            run.play_the_first_presses()
            yield run
        finally:
            run.close()


class Run:
    def __init__(self, folder, web):
        self.pico = Pico(chips_for(SENSORS))
        _write_board(folder)
        config = folder / "whacky.toml"
        config.write_text(_SETTINGS.format(port=self.pico.port, web=str(web).lower()))
        self.log = folder / "log"
        self._spawned_ns = time.monotonic_ns()
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "tests.benchmarks.probe", "--config", config, "--seed", "1"],
                cwd=Path(__file__).parents[2],
                env=environment(),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
            )

    def play_the_first_presses(self):
        """Start-up ends when a press has changed a frame. Three can be lifted as a pull."""
        self.pico.serve(PATIENCE_S, lambda: self.pico.session is not None or self.process.poll())
        self._require(self.pico.session is not None, "it never greeted the Pico")
        self.pico.set(LIT[:3], down=True)
        _, handed, stamps = self.timed(LIT[:3])
        self.startup_s = (handed[0] - self._spawned_ns) / 1e9
        self._shown = stamps["shown"]

    def first_light_s(self):
        """Waits until the strip's own process has loaded its libraries and written a frame."""
        self.wait_for(lambda: self._shown or self._shown.extend(self.ask("stamps")["shown"]))
        return (self._shown[0] - self._spawned_ns) / 1e9

    def new_game(self):
        """Pulls the handles and throws Wit's die, as a player does between games."""
        self.pico.set(sorted(self.pico.down), down=False)
        self.pico.serve(0.45)
        self.wait_for(lambda: self.status()["stage"] == "fresh")
        self.ask("hold-roll")
        self.wait_for(lambda: self.status()["stage"] == "playing")
        self.ask("release-roll")
        self._require(self.status()["pellets"] == SENSORS, "the new game lacks pellets")

    def timed(self, channels):
        """When each press was read, and when the frame that puts its pellet out was handed over."""
        self.pico.serve(0.05)
        self.wait_for(lambda: self.status()["pellets"] == SENSORS - len(self.pico.down))
        stamps = self.ask("stamps")
        read = presses_in(stamps["reads"])
        handed = [self._put_out(channel, stamps["frames"]) for channel in channels]
        for channel, handed_ns in zip(channels, handed, strict=True):
            self._require(read[channel] < handed_ns, f"pellet {channel} went out before its press")
        return [read[channel] for channel in channels], handed, stamps

    def status(self):
        """A masked sensor or a failing part is a fault, and spoils the run."""
        status = self.ask("status")
        self._require(not status["faults"], f"it has faults: {status['faults']}")
        return status

    def ask(self, word):
        try:
            self.process.stdin.write(f"{word}\n".encode())
            self.process.stdin.flush()
            return marshal.load(self.process.stdout)
        except (BrokenPipeError, EOFError):
            self._require(False, "it has stopped")

    def wait_for(self, condition):
        end = time.monotonic() + PATIENCE_S
        while not condition():
            self._require(time.monotonic() < end, "it did not do what was expected")
            self.pico.serve(0.02)

    def close(self):
        self.process.terminate()
        try:
            self.process.wait(20)
        except subprocess.TimeoutExpired:
            self.process.kill()
        self.process.communicate()
        self.pico.close()

    def _put_out(self, channel, frames):
        start, was_lit = 3 * (CONSOLE_PIXELS + channel), False
        for handed_ns, frame in frames:
            lit = any(frame[start : start + 3])
            if was_lit and not lit:
                return handed_ns
            was_lit = lit
        return self._require(False, f"no frame put out pellet {channel}")

    def _require(self, condition, problem):
        if not condition:
            require(False, f"whacky run: {problem}. Its log:\n{self.log.read_text()[-3000:]}")


def _write_board(folder):
    maze, walk = room(math.isqrt(SENSORS))
    channels = {square: channel for channel, square in enumerate(walk)}
    pixels = {walk[channel]: CONSOLE_PIXELS + channel for channel in LIT}
    (folder / "room.maze").write_text("\n".join(maze.rows))
    (folder / "room.map").write_text(format_map(WiringMap(channels, pixels, PIXELS), maze))

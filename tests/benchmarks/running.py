"""A `whacky run` process with 256 sensors and 256 pixels, played through its serial port."""

import marshal
import math
import shutil
import subprocess
import sys
import time
from bisect import bisect
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from hal.chain import chips_for
from pi_controller.board.map_file import WiringMap, format_map
from pi_controller.layout import CONSOLE_PIXELS
from tests.benchmarks.figures import PATIENCE_S, PIXELS, PRESS_GAP_S, SENSORS, environment, require
from tests.benchmarks.pico import Pico, presses_in
from tests.benchmarks.room import room

LIT = range(PIXELS - CONSOLE_PIXELS)
"""The channels whose pellets have a pixel, since the console takes the first 21. Only they are
timed."""

_MOST_TRIES = 1000

# The monsters throw only sevens, so they stay in the cage and out of Wit's way.
_SETTINGS = """\
game = {{mode = "{mode}"}}
dice = {{number = [7]}}
board = {{maze = "room.maze", map = "room.map", port = "{port}"}}
web = {{enabled = {web}, host = "127.0.0.1", port = 0}}
system = {{hardware = "mock", data = "data"}}
"""


@contextmanager
def running(scratch, web=True, data=None, mode="table"):
    """`data` is a data folder to start from a copy of."""
    with TemporaryDirectory(dir=scratch) as folder:
        if data:
            shutil.copytree(data, Path(folder, "data"))
        run = Run(Path(folder), web, mode)
        try:
            run.play_the_first_presses()
            yield run
        finally:
            run.close()


class Run:
    def __init__(self, folder, web, mode):
        self._mode = mode
        self.pico = Pico(chips_for(SENSORS))
        _write_board(folder)
        config = folder / "whacky.toml"
        config.write_text(_SETTINGS.format(port=self.pico.port, web=str(web).lower(), mode=mode))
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
        if self._mode == "referee":
            self.ask("hurry-the-dice")
            self.walk(LIT[:3])
        else:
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

    def walk(self, channels):
        """Presses each in turn as Wit's next step, and throws whenever he has none left.

        Returns when each was sent, and how many steps it left him.
        """
        sent, steps_left, steps = [], [], 0
        for channel in channels:
            steps = steps or self._throw_until_wit_moves()
            time.sleep(PRESS_GAP_S)
            sent.append(self.pico.set([channel], down=True))
            steps_left.append(steps := steps - 1)
        return sent, steps_left

    def timed(self, channels):
        """When each press was read, and when the frame that shows it was handed over."""
        self.pico.serve(0.05)
        self.wait_for(lambda: self.status()["pellets"] == SENSORS - len(self.pico.down))
        stamps = self.ask("stamps")
        read = presses_in(stamps["reads"])
        times, frames = zip(*stamps["frames"], strict=True)
        # A busy computer can read several presses at once, and Wit is then on the last.
        last_read = {read[channel]: channel for channel in channels}
        handed = []
        for channel in channels:
            shows = partial(_is_out, channel)
            if self._mode == "referee":
                shows = partial(_wit_is_on, last_read[read[channel]])
            # A batch is drawn before the loop does anything else, so this frame is its own.
            after = bisect(times, read[channel])
            changed = 0 < after < len(frames) and shows(frames[after])
            changed = changed and not shows(frames[after - 1])
            self._require(changed, f"the frame after press {channel} did not show it")
            handed.append(times[after])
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

    def _throw_until_wit_moves(self):
        for _ in range(_MOST_TRIES):
            self.pico.serve(PRESS_GAP_S)
            status = self.status()
            if status["pellets"] != SENSORS - len(self.pico.down):
                continue
            if status["wits_steps"] and not status["tumbling"]:
                return status["wits_steps"]
            if status["accepts_roll"]:
                self.ask("tap-roll")
        return self._require(False, "Wit never got a throw")

    def _require(self, condition, problem):
        if not condition:
            require(False, f"whacky run: {problem}. Its log:\n{self.log.read_text()[-3000:]}")


def shows_end_squares(frame):
    """Nothing else is green."""
    return any(not red and green > blue for red, green, blue in (_pixel(frame, n) for n in LIT))


def _pixel(frame, channel):
    start = 3 * (CONSOLE_PIXELS + channel)
    return frame[start : start + 3]


def _is_out(channel, frame):
    return not any(_pixel(frame, channel))


def _wit_is_on(channel, frame):
    """He is yellow, but so is a yellow pellet, so he must also have left the square before."""

    def is_yellow(channel):
        red, green, blue = _pixel(frame, channel)
        return red and green and not blue

    return is_yellow(channel) and not (channel and is_yellow(channel - 1))


def _write_board(folder):
    maze, walk = room(math.isqrt(SENSORS))
    channels = {square: channel for channel, square in enumerate(walk)}
    pixels = {walk[channel]: CONSOLE_PIXELS + channel for channel in LIT}
    (folder / "room.maze").write_text("\n".join(maze.rows))
    (folder / "room.map").write_text(format_map(WiringMap(channels, pixels, PIXELS), maze))

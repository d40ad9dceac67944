"""A real `whacky run` process on mock pins."""

import os
import subprocess
import sys
import time

from pi_controller.board.layout import load_layout
from pi_controller.settings import load_settings
from tests.rig.taps import Ht16k33, Recording, Strip, tapping

# Long enough for a computer that is very busy. Only a test that fails waits for it.
PATIENCE = 40.0
WHACKY = [sys.executable, "-c", "from pi_controller.cli import main; raise SystemExit(main())"]


def eating_order(layout):
    """Every channel, in an order with no gap of one square, which would be credited."""
    left, order = sorted(layout.channels), []
    while left:
        steps = layout.maze.distances(order[-1] if order else layout.maze.start)
        order.append(next((square for square in left if steps[square] != 2), left[0]))
        left.remove(order[-1])
    return [layout.channels[square] for square in order]


class Run:
    def __init__(self, folder, settings_text):
        self.folder = folder
        self.config = folder / "whacky.toml"
        self.config.write_text(settings_text)
        self.settings = load_settings(self.config)
        self.layout = load_layout(self.settings)
        self.strip = Strip(folder)
        self.process = None
        self._i2c = Recording(folder / "i2c")
        self._log = folder / "log"
        os.mkfifo(folder / "pins")
        self._pins = os.open(folder / "pins", os.O_RDWR)

    def start(self, *options, environment=None):
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [*WHACKY, "run", "--config", self.config, "--seed", "1", *options],
                stdout=log,
                stderr=log,
                cwd=self.folder,
                env=os.environ | tapping(self.folder) | (environment or {}),
            )
        self.wait_for(lambda: "The game is ready" in self.log)

    def stop(self):
        self.process.terminate()
        return self.process.wait(PATIENCE)

    def close(self):
        if self.process:
            self.process.kill()
            self.process.wait()
        os.close(self._pins)

    @property
    def log(self):
        return self._log.read_text()

    @property
    def display(self):
        chip = Ht16k33()
        for write in self._i2c.read():
            chip.write_bytes(write[0], write[1:])
        return chip.text.strip()

    @property
    def lit_pellets(self):
        """The channels of the pellets whose pixels are lit."""
        lit, pixels = self.strip.lit, self.layout.pixels
        return {channel for at, channel in self.layout.channels.items() if pixels[at] in lit}

    def pull_low_briefly(self, gpio):
        for level in (0, 1):
            os.write(self._pins, f"{gpio} {level}\n".encode())
            time.sleep(0.06)

    def tap(self, button):
        self.pull_low_briefly(getattr(self.settings.pins, button))

    def throw(self):
        """Taps Roll until the dice show a number. It is refused for a moment after a pellet."""

        def tap_and_look():
            self.tap("roll")
            time.sleep(0.7)

        self.wait_for(lambda: self.display.isdigit(), meanwhile=tap_and_look)

    def wait_for(self, condition, meanwhile=lambda: time.sleep(0.01)):
        end = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < end, f"It never happened. The log:\n{self.log}"
            meanwhile()

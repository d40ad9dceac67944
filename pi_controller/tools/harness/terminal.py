"""The builder at a keyboard."""

import os
import select
import sys

from engine.whacky.drawing import draw_squares
from engine.whacky.maze import Maze
from pi_controller.tools.harness.questions import QUIT, Question

_LONGEST_LINE = 4096


class Terminal:
    def __init__(self, maze: Maze) -> None:
        self._maze = maze
        self._line = b""

    def say(self, text: str) -> None:
        print(text, flush=True)

    def ask(self, question: Question) -> None:
        if sys.stdout.isatty() and (question.squares or question.kind == "find"):
            self.say(f"\n{draw_squares(self._maze, question.squares)}")
        self.say(question.text)

    def typed(self) -> str | None:
        # `input` would stop the loop, and the Pico takes a silent Pi for a dead one.
        while select.select([0], [], [], 0)[0]:
            byte = os.read(0, 1)
            if not byte and not self._line:
                return QUIT
            if byte in (b"", b"\n") or len(self._line) >= _LONGEST_LINE:
                line, self._line = self._line, b""
                return line.decode(errors="replace")
            self._line += byte
        return None

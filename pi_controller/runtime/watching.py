"""Shows a replay on the simulator's page, where it can be played, paused and stepped."""

import math
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from typing import Literal

from engine.text import InputError
from engine.whacky.maze import squares_in
from hal.pi.real_clock import RealClock
from pi_controller.settings.schema import WebSettings
from pi_controller.simulation.replay import Difference, Replay, Stretch, latest_alike, replaying
from pi_controller.simulation.story import Story

_FRAME_S = 1 / 30
_LONGEST_PAUSE_S = 3.0
_LINES_SHOWN = 8
_MOST_TURNS_A_FRAME = 300
_MOST_MEMORY = 1 << 30


class Viewer:
    """Lets a replay's time pass with the real time, or up to the next line of its story."""

    def __init__(self, say: Callable[[str], object]) -> None:
        self._say, self.story = say, Story(self._tell)
        self._lines: deque[str] = deque(maxlen=_LINES_SHOWN)
        self._action: Literal["play", "pause", "step"] = "step"
        self.matches, self._ended = True, False

    def steer(self, action: Literal["play", "pause", "step"]) -> None:
        self._action = action

    @property
    def is_paused(self) -> bool:
        return self._action == "pause"

    def progress(self) -> object:
        return {"playing": self._action == "play", "ended": self._ended, "story": [*self._lines]}

    def frames(self, replay: Replay, stretches: Sequence[Stretch]) -> Iterator[None]:
        """Yields whenever it has to wait for the next frame."""
        try:
            ahead, turns = 0.0, 0
            for pause in (pause for stretch in stretches for pause in replay.play(stretch)):
                _show_the_pellets(replay)
                ahead, turns = ahead + min(pause, _LONGEST_PAUSE_S), turns + 1
                while self._action == "pause" or (self._action == "play" and ahead >= _FRAME_S):
                    if self._action == "play":
                        replay.clock.run_for(_FRAME_S)
                        ahead -= _FRAME_S
                    yield
                if self._action == "step":
                    replay.clock.run_for(ahead)
                    ahead = 0.0
                if turns % _MOST_TURNS_A_FRAME == 0:
                    yield
            self.story.end(None)
        except (Difference, InputError) as difference:
            self.matches = self.story.end(difference)
        _show_the_pellets(replay)
        self._action, self._ended = "pause", True

    def _tell(self, line: str) -> None:
        self._say(line)
        self._lines.append(line)
        if self._action == "step":
            self._action = "pause"


def watch(
    stretches: Sequence[Stretch],
    web: WebSettings,
    say: Callable[[str], object],
    ready: Callable[[str], object],
) -> bool:
    """Serves until a signal stops it. Says whether all that was watched matched the recording."""
    from pi_controller.web.server import serve

    setup, alike = latest_alike(stretches)
    if len(alike) < len(stretches):
        say("This shows only the sound stretches that have the latest settings.")
    viewer = Viewer(say)
    with replaying(setup, alike[0], viewer.story) as replay, RealClock() as clock:
        frames = viewer.frames(replay, alike)

        def next_frame() -> None:
            # A browser that is started meanwhile would inherit the limit.
            with nullcontext() if viewer.is_paused else limited_memory():
                next(frames, None)
            clock.call_at(clock.now() + _FRAME_S, next_frame)

        next_frame()
        machine = replay.machine
        clock.spawn(serve(replay.controller, web, simulated=machine, ready=ready, player=viewer))
        with suppress(KeyboardInterrupt):
            clock.run_until(math.inf)
    return viewer.matches


@contextmanager
def limited_memory() -> Iterator[None]:
    """A made-up recording can name a square so large that its bit would fill the memory."""
    with ExitStack() as undoing:
        with suppress(ImportError, ValueError, OSError):  # Windows has no such limit.
            import resource

            before = resource.getrlimit(resource.RLIMIT_DATA)
            resource.setrlimit(resource.RLIMIT_DATA, (_MOST_MEMORY, before[1]))
            undoing.callback(resource.setrlimit, resource.RLIMIT_DATA, before)
        yield


def _show_the_pellets(replay: Replay) -> None:
    channels, machine = replay.setup.layout.channels, replay.machine
    down = {channels[at] for at in squares_in(replay.controller.pellets_down()) if at in channels}
    for channel in down ^ machine.pellets_down:
        (machine.press if channel in down else machine.release)(channel)

"""One game of any mode, with its own clock, its time limit and its result."""

import importlib
import math
import os
from collections.abc import Sequence
from typing import Any, Literal, Self, cast

from msgspec import Struct
from msgspec.structs import replace

from engine.whacky.dice import Dice
from engine.whacky.maze import Maze
from pi_controller.games.api import Cue, Event, LeftOut, Mode, Push, Refuse, Request, Stage, Tick
from pi_controller.settings import Settings
from pi_controller.settings.schema import ModeName
from pi_controller.store import Result
from pi_controller.view import Show, View, hint


def dice_for(settings: Settings, seed: int | None = None) -> Dice:
    return Dice(settings.dice.wit, settings.dice.number, settings.dice.colour, seed)


def mode_named(name: ModeName) -> Mode[Any]:
    game = "box" if name in ("moose", "quickdraw") else "whacky"
    return cast(Mode[Any], importlib.import_module(f"pi_controller.games.{game}.{name}"))


class Session(Struct, frozen=True):
    """All that is saved beside the mode's state. Times are on the game's own clock."""

    id: str
    mode: ModeName
    maze: Maze
    boot_mode: ModeName
    came_from: ModeName
    """The last mode that people played, to which attract goes back."""
    time_limit: int = 0
    left_out: int = 0
    seconds: float = 0.0
    began: float | None = None
    ended: float | None = None
    timed_out: bool = False
    joined: bool = False
    """Someone has touched a game on the box, so even a fresh one has players to keep."""
    version: Literal[1] = 1


class Game:
    def __init__(self, session: Session, state: Any, dice: Dice, now: float) -> None:
        self.session, self.state, self._dice = session, state, dice
        self.mode = mode_named(session.mode)
        self.is_attract = session.mode == "attract"
        self.takes_pellets = self.mode.ON_BOARD and not self.is_attract
        self.stage: Stage = "over" if session.timed_out else self.mode.stage(state)
        self.epoch = now - session.seconds
        """When, on the machine's clock, the game's clock read 0."""
        self._paused_at: float | None = None

    @classmethod
    def begin(
        cls,
        name: ModeName,
        came_from: ModeName,
        settings: Settings,
        maze: Maze,
        dice: Dice,
        now: float,
    ) -> Self:
        mode = mode_named(name)
        limit = settings.game.time_limit_s if mode.ON_BOARD and name != "attract" else 0
        session = Session(os.urandom(8).hex(), name, maze, settings.game.mode, came_from, limit)
        return cls(session, mode.begin(settings, maze), dice, now)

    def time(self, now: float) -> float:
        return (now if self._paused_at is None else self._paused_at) - self.epoch

    def pause(self, paused: bool, now: float) -> None:
        self.epoch, self._paused_at = now - self.time(now), now if paused else None

    def handle(self, event: Event, now: float) -> Sequence[Request]:
        if not (self.mode.ON_BOARD or self.session.joined):
            self.session = replace(self.session, joined=True)
        return self._handle(event, self.time(now))

    def leave_out(self, pellets: int, now: float) -> Sequence[Request]:
        self.session = replace(self.session, left_out=pellets)
        return self.handle(LeftOut(pellets), now)

    def deadline(self) -> float:
        if self._paused_at is not None or self.session.timed_out:
            return math.inf
        return self.epoch + min(self._mode_deadline(), self._time_up_at())

    def tick(self, now: float) -> Sequence[Request]:
        """Call it at the deadline."""
        due, time_up_at = self._mode_deadline(), self._time_up_at()
        if due < time_up_at:
            # Taking the epoch off again can round to just before the deadline.
            return self._handle(Tick(), max(self.time(now), due))
        self.session = replace(self.session, ended=time_up_at, timed_out=True)
        self.stage = "over"
        return [Cue("time_up")]

    def over_since(self) -> float:
        """On the machine's clock, and infinity while it is not over."""
        return math.inf if self.session.ended is None else self.epoch + self.session.ended

    def seconds_left(self, now: float) -> int | None:
        if not self.session.time_limit:
            return None
        return max(0, math.ceil(self.session.time_limit - self._seconds_played(now)))

    def view(self) -> View:
        view = self.mode.view(self.state)
        if not self.session.timed_out:
            return view
        score = self.mode.outcome(self.state).score
        return View(hint("time_up", score=score), f"TIME {score}", show=Show("win", 0.0))

    def result(self, now: float) -> Result | None:
        """How it ended, or how far it got. A game that nobody played has no result."""
        session = self.session
        if self.stage == "fresh":
            return None
        outcome = self.mode.outcome(self.state)
        return Result(
            session.id,
            session.mode,
            session.maze.name if self.mode.ON_BOARD else "",
            outcome.winners,
            outcome.score,
            self._seconds_played(now),
            "time" if session.timed_out else "won" if self.stage == "over" else "abandoned",
            self.mode.record(self.state),
        )

    def _handle(self, event: Event, time: float) -> Sequence[Request]:
        if self.session.timed_out:
            return [Refuse(hint("game_over"))] if isinstance(event, Push) else ()
        self.state, requests = self.mode.handle(self.state, event, time, self._dice)
        stage = self.mode.stage(self.state)
        if stage != self.stage:
            self.stage, began = stage, self.session.began
            self.session = replace(
                self.session,
                began=None if stage == "fresh" else time if began is None else began,
                ended=time if stage == "over" else None,
            )
        return requests

    def _mode_deadline(self) -> float:
        deadline = self.mode.deadline(self.state)
        return math.inf if deadline is None else deadline

    def _time_up_at(self) -> float:
        limit, began = self.session.time_limit, self.session.began
        return began + limit if limit and began is not None and self.stage != "over" else math.inf

    def _seconds_played(self, now: float) -> float:
        began, ended = self.session.began, self.session.ended
        return 0.0 if began is None else (self.time(now) if ended is None else ended) - began

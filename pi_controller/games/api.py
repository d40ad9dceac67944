"""What a mode is: a pure state machine, with the events it gets and the requests it makes.

Times are seconds of the game's own clock, which starts at 0 and stands still while the power is
off. So a state holds no absolute time, and resuming it is a load.
"""

from collections.abc import Sequence
from typing import Any, Protocol, TypeVar

from msgspec import Struct

from engine.whacky.dice import Dice
from engine.whacky.maze import Maze
from pi_controller.settings import Settings
from pi_controller.view import Hint, View
from pi_controller.view import Stage as Stage

HOLD_S = 2.0


class Press(Struct, frozen=True):
    """Pellets went down, in this order. If `late`, a gap hid them, and the order is unknown."""

    squares: Sequence[int]
    late: bool = False


class LeftOut(Struct, frozen=True):
    """The pellets that cannot be played now, such as those with a masked sensor."""

    pellets: int


class Credit(Struct, frozen=True):
    """The operator counts a pellet as eaten."""

    square: int


class Push(Struct, frozen=True):
    """A button went down at `at`. Undo is the exception: its `Push` comes on release."""

    button: str
    at: float


class Release(Struct, frozen=True):
    """A button came up, or was given up as stuck."""

    button: str
    at: float


class Hold(Struct, frozen=True):
    """A button has been down for `HOLD_S` since its `Push`."""

    button: str


class Action(Struct, frozen=True):
    """A move made on a page, as unchecked words: `("step", "8,15")`."""

    words: tuple[str, ...]


class Tick(Struct, frozen=True):
    """The mode's deadline has come."""


Event = Press | LeftOut | Credit | Push | Release | Hold | Action | Tick


class Cue(Struct, frozen=True):
    """Play the tune of this name, with its short light show if it has one."""

    name: str


class Refuse(Struct, frozen=True):
    """Answer a wrong action with a blink, a sound and a hint."""

    hint: Hint
    square: int | None = None


class Credited(Struct, frozen=True):
    """A pellet was counted although its sensor gave no signal."""

    square: int


Request = Cue | Refuse | Credited


class Outcome(Struct, frozen=True):
    """How a game ended. `score` is the pellets eaten, or the winner's points."""

    winners: tuple[str, ...]
    score: int


State = TypeVar("State")


class Mode(Protocol[State]):
    """Each mode is a module with these names.

    What all modes share is the controller's: the reset, the menu, the time limit, idleness, and
    Roll starting the next game once the stage is `over`.
    """

    @property
    def STATE(self) -> type[State]:
        """A frozen msgspec Struct with a `version`, holding its own maze and options."""

    @property
    def ON_BOARD(self) -> bool:
        """Whether it is played on the maze. If not, it gets no pellets and needs no reset."""

    def begin(self, settings: Settings, maze: Maze) -> State: ...

    def handle(
        self, state: State, event: Event, now: float, dice: Dice
    ) -> tuple[State, Sequence[Request]]:
        """Chance comes from `dice` alone: its throws, or its `random`."""

    def deadline(self, state: State) -> float | None:
        """When the mode next wants a `Tick`, which must move or clear this deadline."""

    def view(self, state: State) -> View: ...

    def stage(self, state: State) -> Stage: ...

    def outcome(self, state: State) -> Outcome:
        """The result so far, with no winners until the game is over."""

    def accepts_roll(self, state: State, now: float) -> bool: ...

    def report(self, state: State) -> dict[str, Any]:
        """JSON for pages and scenarios. `game` holds the keys of `whacky replay --json`."""

    def record(self, state: State) -> str | None:
        """The game as a record for `whacky replay`, if the mode knows enough to write one."""

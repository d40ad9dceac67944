"""What the games on the player buttons share: joining, and the race to press first."""

from collections.abc import Sequence

from msgspec import Struct

from hal.ports import PLAYER_BUTTONS
from pi_controller.games.api import Cue, Push, Refuse, Request, Stage
from pi_controller.view import Colour, Hint, Light, Rhythm, View, hint

KEYS = ("game.game", "game.winners", "game.rounds_played")
"""Those that every report of the box has."""

_COLOURS: tuple[Colour, ...] = ("red", "yellow", "blue", "green", "purple", "orange")
# A stamp and a deadline reach the game's clock by different sums, so one instant can round apart.
_ROUNDING_S = 1e-6


def colour_of(player: str) -> Colour:
    return next(colour for colour in _COLOURS if colour == player)


def stage_in(phase: str) -> Stage:
    if phase == "joining":
        return "fresh"
    return "over" if phase == "over" else "playing"


def lamps(players: Sequence[str], rhythm: Rhythm = "steady") -> tuple[tuple[str, Light], ...]:
    return tuple((each, Light(colour_of(each), rhythm)) for each in players)


def join(
    players: tuple[str, ...], button: str, fewest: int
) -> tuple[tuple[str, ...], list[Request]]:
    """The players after a tap that does not start the game. A second tap leaves."""
    if button == "undo" and players:
        button = players[-1]
    if button in players:
        return tuple(each for each in players if each != button), [Cue("leave")]
    if button in PLAYER_BUTTONS:
        return (*players, button), [Cue("join")]
    if button == "roll":
        return players, [Refuse(hint("box_too_few", count=fewest))]
    return players, [Refuse(_joining_hint(players, fewest))]


def joining_view(players: tuple[str, ...], fewest: int) -> View:
    return View(
        _joining_hint(players, fewest),
        "ROLL" if len(players) >= fewest else "JOIN",
        lamps=lamps(players),
    )


def _joining_hint(players: tuple[str, ...], fewest: int) -> Hint:
    if len(players) < fewest:
        return hint("box_join", count=fewest)
    return hint("box_ready", count=len(players))


class Race(Struct, frozen=True):
    """The earliest press since `opened`, by its stamp.

    It depends only on which presses were entered, never on their order. So a mode can sound at
    the first that arrives, and an earlier one that was held up still takes its place.
    """

    opened: float = 0.0
    earliest: float | None = None
    leaders: tuple[str, ...] = ()
    """Everyone who pressed at the `earliest` stamp."""

    @property
    def winner(self) -> str | None:
        """None before any press, and after a tie."""
        return self.leaders[0] if len(self.leaders) == 1 else None

    def opens_after(self, stamp: float) -> bool:
        return stamp < self.opened - _ROUNDING_S

    def enter(self, push: Push) -> "Race":
        if self.opens_after(push.at):
            return self
        if self.earliest is None or push.at < self.earliest:
            return Race(self.opened, push.at, (push.button,))
        if push.at == self.earliest:
            return Race(self.opened, push.at, tuple(sorted({*self.leaders, push.button})))
        return self

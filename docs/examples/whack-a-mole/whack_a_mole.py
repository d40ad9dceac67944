"""Whack-a-mole on the maze: press the green light before it moves."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from engine.whacky.maze import Square, SquareSet, mask_of, squares_in
from pi_controller.games import api

GAME_S = 30.0
MOLE_S = 3.0


class Field(Struct, frozen=True):
    holes: SquareSet
    """The pellets that have not been pressed. A wooden one stays down, so each is used once."""
    mole: Square | None
    left_out: SquareSet = 0
    hits: int = 0
    moves_at: float | None = None
    ends_at: float | None = None
    version: Literal[1] = 1


def begin(settings: api.Settings, maze: api.Maze) -> Field:
    return Field(maze.pellets, mole=next(squares_in(maze.pellets)))


def handle(
    field: Field, event: api.Event, now: float, dice: api.Dice
) -> tuple[Field, Sequence[api.Request]]:
    if (mole := field.mole) is None:
        return field, []
    match event:
        case api.Press(squares):
            field = replace(field, holes=field.holes & ~mask_of(squares))
            if mole not in squares:
                return field, [api.Refuse(api.hint("mole_missed"), squares[-1])]
            field = replace(field, hits=field.hits + 1, ends_at=field.ends_at or now + GAME_S)
            return next_mole(field, now, dice), [api.Cue("whack")]
        case api.LeftOut(pellets):
            field = replace(field, left_out=pellets)
            return next_mole(field, now, dice) if pellets >> mole & 1 else field, []
        case api.Tick():
            field = next_mole(field, now, dice)
            return field, [api.Cue("win" if field.mole is None else "step")]
        case api.Push():
            return field, [api.Refuse(api.hint("mole_hit_it"))]
    return field, []


def next_mole(field: Field, now: float, dice: api.Dice) -> Field:
    holes = list(squares_in(field.holes & ~field.left_out))
    if not holes or (field.ends_at and now >= field.ends_at):
        return replace(field, mole=None, moves_at=None)
    moves_at = field.ends_at and min(now + MOLE_S, field.ends_at)
    return replace(field, mole=dice.random.choice(holes), moves_at=moves_at)


def view(field: Field) -> api.View:
    if field.mole is None:
        over = api.hint("mole_over", hits=field.hits)
        return api.View(over, str(field.hits), show=api.Show("win", 0.0))
    marks = ((field.mole, api.Light("green")),)
    return api.View(api.hint("mole_hit_it"), str(field.hits), marks=marks)


def stage(field: Field) -> api.Stage:
    return "over" if field.mole is None else "playing" if field.hits else "fresh"


MOLE = api.Mode(
    name="mole",
    state=Field,
    begin=begin,
    handle=handle,
    view=view,
    stage=stage,
    outcome=lambda field: api.Outcome((), field.hits),
    deadline=lambda field: field.moves_at,
    report=lambda field: {"game": {"hits": field.hits}},
    keys=("game.hits",),
    needs=("board", "sensors"),
    tunes={"whack": ((1568, 40), (2093, 80))},
    words={
        "en": {
            "title": "Whack-a-mole",
            "rules": "Press the green light.\nBe quick: it moves!\nYou have 30 seconds.",
            "mole_hit_it": "Press the green light!",
            "mole_missed": "Missed! Look for the green light.",
            "mole_over": "Moles hit: {hits}. Press Roll to play again.",
        },
        "zh-Hant": {
            "title": "打地鼠",
            "rules": "按下綠燈。\n動作要快，它會跑！\n你有 30 秒。",
            "mole_hit_it": "按下綠燈！",
            "mole_missed": "沒打中！找找綠燈。",
            "mole_over": "打中 {hits} 隻地鼠。按「擲骰」再玩一次。",
        },
    },
)

"""Whacky Wit with wooden pieces: the board keeps the score, and people judge the moves."""

import math
from collections.abc import Sequence
from itertools import takewhile
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from engine.whacky.dice import Dice
from engine.whacky.maze import Maze, Square, SquareSet, mask_of, squares_in
from engine.whacky.tally import Fact, Tally, add, count, facts_of_presses, is_powered
from engine.whacky.turns import Turns
from pi_controller.games.api import (
    HOLD_S,
    Credit,
    Credited,
    Cue,
    Event,
    Hold,
    LeftOut,
    Mode,
    Outcome,
    Press,
    Push,
    Refuse,
    Release,
    Request,
    Stage,
    Tick,
)
from pi_controller.games.whacky import throwing
from pi_controller.settings import Settings
from pi_controller.view import RING_PIXELS, Hint, Light, Ring, Show, View, hint

_SUICIDE_S = 3.0
_FEW_PELLETS = 3
# The dice stay up while Wit moves. This long after his last press, the next turn replaces them.
_MOVE_OVER_S = 4.0
_COUNTDOWN_STEP_S = HOLD_S / RING_PIXELS
_EATING = ("eat", "slip", "credit")


class TableGame(Struct, frozen=True):
    """A game in which the board knows the pellets and the throws, but not the pieces."""

    maze: Maze
    tally: Tally
    """What `facts` come to."""
    facts: tuple[Fact, ...] = ()
    tray: throwing.Tray = throwing.Tray()
    last_press: Square | None = None
    pressed_at: float = 0.0
    in_a_row: bool = False
    """The next press would follow `last_press` in the same move of Wit's."""
    pressed_since_throw: bool = False
    countdown: tuple[float, int] | None = None
    """While Caught is held for rule 19: since when, and how many of the ring's pixels are left."""
    version: Literal[1] = 1


_Step = tuple[TableGame, Sequence[Request]]


def begin(settings: Settings, maze: Maze) -> TableGame:
    return TableGame(maze, count(maze, ()))


def handle(state: TableGame, event: Event, now: float, dice: Dice) -> _Step:
    after, requests = _step(state, event, now, dice)
    winner = after.tally.turns.winner
    if winner and winner != state.tally.turns.winner:
        return after, [*requests, Cue("win" if winner == "wit" else "loss")]
    return after, requests


def _step(state: TableGame, event: Event, now: float, dice: Dice) -> _Step:
    match event:
        case Press():
            return _press(state, event, now)
        case Tick():
            return _tick(state, now), ()
        case LeftOut(pellets):
            state = _without_phantoms(state, pellets & ~state.tally.left_out)
            return _adding(state, Fact("leave", pellets)), ()
        case Credit(square):
            return _credit(state, square)
        case Push("undo"):
            return _undo(state)
        case Push("caught"):
            return _caught(state, now)
        case Release("caught") if state.countdown:
            return replace(state, countdown=None), [Refuse(hint("caught_already"))]
        case Hold("caught") if state.countdown:
            return _adding(replace(state, countdown=None), Fact("trap")), ()
        case Push() if state.tally.turns.winner:
            return _refused(state, "game_over")
        case Push("roll"):
            return _roll(state, now, dice)
        case Push("up"):
            return _spend_power(state)
        case Push("down") if state.tally.pellets.bit_count() <= _FEW_PELLETS:
            return state, [Cue("adjust")]
        case Hold("down") if 0 < state.tally.pellets.bit_count() <= _FEW_PELLETS:
            return _credit(state, _nearest_pellet(state))
        case Release() | Hold():
            return state, ()
    return _refused(state, "move_by_hand")


def _refused(state: TableGame, why: str) -> _Step:
    return state, [Refuse(hint(why))]


def _adding(state: TableGame, fact: Fact) -> TableGame:
    return replace(state, facts=(*state.facts, fact), tally=add(state.maze, state.tally, fact))


def _roll(state: TableGame, now: float, dice: Dice) -> _Step:
    if not throwing.accepts_roll(state.tray, now):
        return _refused(state, "roll_too_soon")
    tray, thrown = throwing.throw(state.tray, state.tally.turns.turn, now, dice)
    state = replace(state, tray=tray, in_a_row=False, pressed_since_throw=False, countdown=None)
    return _adding(state, Fact("throw", throw=thrown)), [Cue("throw")]


def _press(state: TableGame, press: Press, now: float) -> _Step:
    tally, throw = state.tally, state.tally.last_throw
    walking = throw is not None and throw.piece == "wit" and not press.late
    previous = state.last_press if state.in_a_row else None
    # Kept even after the end: Undo can reopen the game, and the pellets are down.
    facts = facts_of_presses(state.maze, tally, press.squares, previous, walking)
    requests: list[Request] = []
    for fact in facts:
        before, tally = tally, add(state.maze, tally, fact)
        if not before.turns.winner:
            requests += _answer_to(fact, before, tally)
    return replace(
        state,
        facts=state.facts + tuple(facts),
        tally=tally,
        tray=throwing.after_press(state.tray, now),
        last_press=press.squares[-1],
        pressed_at=now,
        in_a_row=walking,
        pressed_since_throw=True,
    ), requests


def _answer_to(eaten: Fact, before: Tally, after: Tally) -> list[Request]:
    if eaten.kind == "credit":
        return [Credited(eaten.pellets.bit_length() - 1), Cue("credit")]
    if eaten.kind == "slip":
        return [Cue("slip")]
    return [Cue("power" if after.turns.power_rolls > before.turns.power_rolls else "pellet")]


def _without_phantoms(state: TableGame, masked: SquareSet) -> TableGame:
    """Takes back this move's presses of newly masked sensors, unless Wit walked up to them."""
    maze = state.maze
    move = list(takewhile(lambda fact: fact.kind in _EATING, reversed(state.facts)))[::-1]
    eaten = mask_of(at for fact in move for at in squares_in(fact.pellets))
    alone = (at for at in squares_in(eaten & masked) if not mask_of(maze.neighbours(at)) & eaten)
    phantoms = mask_of(alone)
    if not phantoms or state.tally.turns.winner:
        return state
    kept = (Fact(fact.kind, left) for fact in move if (left := fact.pellets & ~phantoms))
    facts = (*state.facts[: -len(move)], *kept)
    return replace(state, facts=facts, tally=count(maze, facts), in_a_row=False)


def _nearest_pellet(state: TableGame) -> Square:
    origin = state.maze.start if state.last_press is None else state.last_press
    return min(squares_in(state.tally.pellets), key=state.maze.distances(origin).__getitem__)


def _credit(state: TableGame, square: Square) -> _Step:
    if state.tally.turns.winner or not state.tally.pellets >> square & 1:
        return _refused(state, "nothing_to_credit")
    fact = Fact("credit", 1 << square)
    after = _adding(state, fact)
    return after, _answer_to(fact, state.tally, after.tally)


def _spend_power(state: TableGame) -> _Step:
    if not state.tally.turns.saved_powers:
        return _refused(state, "no_saved_power")
    return _adding(replace(state, tray=throwing.clear(state.tray)), Fact("power")), [Cue("power")]


def _caught(state: TableGame, now: float) -> _Step:
    tally = state.tally
    if tally.caught and not tally.turns.winner:
        return replace(state, countdown=(now, RING_PIXELS)), [Cue("countdown")]
    if _was_a_suicide(state, now):
        fact = Fact("suicide")
    elif tally.turns.winner:
        return _refused(state, "game_over")
    elif is_powered(tally.turns):
        return _refused(state, "wit_is_powered")
    else:
        fact = Fact("catch")
    state = replace(state, tray=throwing.clear(state.tray), in_a_row=False)
    return _adding(state, fact), [Cue("catch")]


def _was_a_suicide(state: TableGame, now: float) -> bool:
    if state.tally.before_eating is None or state.tally.caught or state.last_press is None:
        return False
    last_eaten = next(fact for fact in reversed(state.facts) if fact.kind == "eat")
    return last_eaten.pellets == 1 << state.last_press and now - state.pressed_at <= _SUICIDE_S


def _undo(state: TableGame) -> _Step:
    undoable = ("throw", "catch", "suicide", "trap")
    places = [place for place, fact in enumerate(state.facts) if fact.kind in undoable]
    if not places:
        return _refused(state, "nothing_to_undo")
    earlier, (undone, *later) = state.facts[: places[-1]], state.facts[places[-1] :]
    tray = throwing.clear(state.tray)
    if undone.throw:
        if state.tally.turns.winner:
            return _refused(state, "game_over")
        tray = throwing.take_back(tray, undone.throw)
        later = [Fact("eat", fact.pellets) if fact.kind == "slip" else fact for fact in later]
    facts = (*earlier, *later)
    tally = count(state.maze, facts)
    state = replace(state, facts=facts, tally=tally, tray=tray, in_a_row=False, countdown=None)
    return state, [Cue("undo")]


def _tick(state: TableGame, now: float) -> TableGame:
    tray, countdown = throwing.settle(state.tray, now), state.countdown
    if now >= _move_ends_at(state):
        tray = throwing.clear(tray)
    if countdown and now >= _next_count_at(state):
        # It runs out by itself too, in case the power failed while Caught was held.
        countdown = (countdown[0], countdown[1] - 1) if countdown[1] else None
    return replace(state, tray=tray, countdown=countdown)


def _move_ends_at(state: TableGame) -> float:
    moving = state.tray.shown and state.pressed_since_throw
    return state.pressed_at + _MOVE_OVER_S if moving else math.inf


def _next_count_at(state: TableGame) -> float:
    if state.countdown is None:
        return math.inf
    since, left = state.countdown
    return since + (RING_PIXELS - left + 1) * _COUNTDOWN_STEP_S


def deadline(state: TableGame) -> float | None:
    soonest = min(state.tray.stops_at or math.inf, _move_ends_at(state), _next_count_at(state))
    return None if soonest == math.inf else soonest


def view(state: TableGame) -> View:
    turns, pellets, shown = state.tally.turns, state.tally.pellets, state.tray.shown
    if turns.winner == "wit":
        return View(hint("wit_wins"), "WIT WINS", lives=turns.lives, show=Show("win", 0.0))
    if turns.winner:
        return View(hint("monsters_win"), "MONS WIN", pellets, show=Show("loss", 0.0))
    if state.countdown:
        ring = Ring(state.countdown[1], Light("red"))
        return View(hint("trap_countdown"), "TRAP", pellets, ring=ring, lives=turns.lives)
    return View(
        _hint(state),
        throwing.display(state.tray, turns.turn),
        pellets,
        ring=throwing.ring(state.tray),
        lives=turns.lives,
        lamps=throwing.mover_lamp(shown.piece) if shown else throwing.turn_lamps(turns.turn),
        presses_eat=True,
    )


def _hint(state: TableGame) -> Hint:
    turns, shown = state.tally.turns, state.tray.shown
    if shown is None:
        if state.tally.caught:
            return hint("back_to_start", lives=turns.lives)
        if turns.power_rolls:
            return hint("power_throw", throws=turns.power_rolls)
        if state.tally.pellets.bit_count() <= _FEW_PELLETS:
            return hint("last_pellets", side=turns.turn)
        return hint("throw_or_spend" if turns.saved_powers else "throw", side=turns.turn)
    if state.tray.stops_at is not None:
        return hint("tumbling")
    if shown.piece != "wit":
        return hint("move_monster", colour=shown.piece, steps=shown.number)
    key = "move_wit_powered" if turns.powered else "move_wit"
    return hint(key, steps=shown.number, side=turns.turn)


def stage(state: TableGame) -> Stage:
    tally = state.tally
    if tally.turns.winner:
        return "over"
    begun = tally.last_throw or tally.caught or state.tray.undone
    return "playing" if begun or tally.uneaten != state.maze.pellets else "fresh"


def outcome(state: TableGame) -> Outcome:
    winner = state.tally.turns.winner
    eaten = state.maze.pellets & ~state.tally.uneaten
    return Outcome((winner,) if winner else (), eaten.bit_count())


TABLE = Mode(
    name="table",
    state=TableGame,
    begin=begin,
    handle=handle,
    view=view,
    stage=stage,
    outcome=outcome,
    deadline=deadline,
    accepts_roll=lambda state, now: throwing.accepts_roll(state.tray, now),
    report=lambda state: {"game": state.tally.turns.summary(state.tally.pellets)},
    hint_with_no_console="eat_them_all",
    keys=tuple(f"game.{key}" for key in Turns().summary(0)),
)

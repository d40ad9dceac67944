"""Changes to a game's past: Undo, and pellets that leave the game or come back to it."""

import dataclasses
from collections.abc import Iterable

from msgspec.structs import replace

from engine.whacky.dice import Throw
from engine.whacky.game import Game
from engine.whacky.maze import Square, SquareSet, squares_in
from engine.whacky.position import IllegalPlayError
from pi_controller.games.api import Cue
from pi_controller.games.whacky import throwing
from pi_controller.games.whacky.refereeing.match import Match, Reply, going_on, refused


def undo(match: Match, now: float) -> Reply:
    """First one step, then the rest of that move, and then whole moves. Credits stay."""
    facts = match.game.facts
    places = [place for place, fact in enumerate(facts) if fact.route or fact.kind == "power"]
    if not places:
        return refused(match, "nothing_to_undo")
    undone, *later = facts[places[-1] :]
    later_throws = [Throw(fact.piece, fact.number) for fact in later if fact.kind == "move"]
    if match.computer and (later_throws or throwing.side_of(undone.piece) in dict(match.computer)):
        return refused(match, "only_your_own_move")

    game, tray = match.game.until(places[-1]), throwing.clear(match.tray)
    for thrown in reversed(later_throws):
        tray = throwing.take_back(tray, thrown)
    if undone.kind == "move":
        kept = "" if match.undoing else undone.route[:-1]
        game = game.throw(Throw(undone.piece, undone.number)).walk(kept)
    game = _credited(game, (fact.number for fact in later if fact.kind == "credit"))
    slips = [fact.number for fact in later if fact.kind == "slip"]
    match = replace(match, tray=tray, slips=(*slips, *(() if later_throws else match.slips)))
    match = leave_out(going_on(match, game, now), match.masked, now)
    return replace(match, undoing=undone.kind == "move"), [Cue("undo")]


def leave_out(match: Match, masked: SquareSet, now: float) -> Match:
    """A record has no word for a masked pellet, so the game is credited with it while it is out."""
    game, left_out, maze = match.game, match.left_out, match.position.maze
    if game.position.winner:
        return replace(match, masked=masked)
    mended = left_out & ~masked
    for pellets in (mended & ~maze.yellow, *(1 << n for n in squares_in(mended & maze.yellow))):
        if pellets and (restored := _uncredited(game, pellets)):
            game, left_out = restored, left_out & ~pellets
    leaving = masked & game.position.pellets
    # With every sensor masked there would be no game at all, and the joystick still works.
    if leaving != maze.pellets:
        game, left_out = _credited(game, squares_in(leaving)), left_out | leaving
    match = replace(match, masked=masked, left_out=left_out)
    return match if game is match.game else going_on(match, game, now)


def _credited(game: Game, squares: Iterable[Square]) -> Game:
    for square in squares:
        game = game if game.position.winner else game.credit(square)
    return game


def _uncredited(game: Game, pellets: SquareSet) -> Game | None:
    """None if that would change what has happened since: Wit has crossed a yellow one."""
    facts = (fact for fact in game.facts if fact.kind != "credit" or not pellets >> fact.number & 1)
    restored = Game(game.setup, tuple(facts))
    try:
        position = restored.position
    except IllegalPlayError:
        return None
    unchanged = dataclasses.replace(position, pellets=game.position.pellets) == game.position
    return restored if unchanged else None

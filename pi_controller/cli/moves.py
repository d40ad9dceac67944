"""Lists every legal route in the last position of a Whacky Wit record, whoever's turn it is.

It prints one route a line, or "-" if there is none.

examples:
  whacky moves puzzle.game wit 3
  whacky moves puzzle.game red 6
"""

import argparse

from engine.text import InputError, plain, suggest
from engine.whacky.dice import PIECES, Throw
from engine.whacky.record import highest_throw, load_record
from engine.whacky.routes import routes, suppose
from pi_controller.faults import CommandError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a record of Whacky Wit")
    parser.add_argument("piece", metavar="PIECE", help=", ".join(PIECES))
    parser.add_argument("throw", metavar="THROW", type=int, help="the number thrown")


def run(arguments: argparse.Namespace) -> int:
    throw = _throw(plain(arguments.piece).lower(), arguments.throw)
    try:
        game = load_record(arguments.file)
    except InputError as error:
        # An illegal record has the same exit status here as in `replay`.
        raise CommandError(str(error)) from None
    found = routes(suppose(game.position, throw))
    print(next(found, "-"))
    for route in found:
        print(route)
    return 0


def _throw(word: str, number: int) -> Throw:
    piece = next((piece for piece in PIECES if piece == word), None)
    if piece is None:
        raise CommandError(f'unknown piece "{word}": {suggest(word, PIECES)}')
    if not 1 <= number <= highest_throw(piece):
        raise CommandError(f"{piece} throws 1 to {highest_throw(piece)}, not {number}")
    return Throw(piece, number)

"""The cards, their notation, and how a deal falls onto the piles (rules 4 to 6)."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from engine.moose.poses import ANIMALS, Animal, Hand, RuleError, one_of, parse_hand

Kind = Literal["left", "right", "x2", "tongue", "swap", "hunter"]
Variant = Literal["easy", "standard", "hard"]
HunterOption = Literal["cover", "aside"]

KINDS: tuple[Kind, ...] = ("left", "right", "x2", "tongue", "swap", "hunter")
PILES: dict[Variant, int] = {"easy": 4, "standard": 6, "hard": 8}


class Card(NamedTuple):
    """One card of the deck: a hunter, or something that scores for a pose."""

    kind: Kind
    points: int = 0
    hand: Hand | None = None
    animal: Animal | None = None
    """The animal that a tongue card asks for. None is any."""

    def __str__(self) -> str:
        if self.kind in ("swap", "hunter"):
            return self.kind
        return f"{self.kind}:{self.hand or self.animal or 'any'}:{self.points:+}"

    def belongs_to(self, variant: Variant) -> bool:
        return variant != "easy" or self.kind in ("left", "right", "hunter")


HUNTER = Card("hunter")
SWAP = Card("swap")


def parse_card(word: str) -> Card:
    """Reads a card such as `left:bunny.straight.top:+2`, `tongue:any:-1` or `swap`."""
    first, *parts = word.split(":")
    kind = one_of("swap" if first == "±" else first, KINDS, "card")
    if kind in ("swap", "hunter"):
        if parts:
            raise RuleError(f'a {kind} card has no points: write just "{kind}"')
        return Card(kind)
    if len(parts) != 2 or not re.fullmatch(r"[+-]?[0-9]{1,100}", parts[1]):
        example = "moose" if kind == "tongue" else "bunny.straight.top"
        raise RuleError(f'"{word[:60]}" is not a card: write it like {kind}:{example}:+2')
    what, points = parts[0], int(parts[1])
    if kind != "tongue":
        return Card(kind, points, parse_hand(what, on_card=True))
    if one_of(what, (*ANIMALS, "any"), "animal") == "any":
        return Card(kind, points)
    return Card(kind, points, animal=one_of(what, ANIMALS, "animal"))


class Table(NamedTuple):
    """What lies in front of the narrator in a deal."""

    tops: tuple[Card | None, ...]
    """The top card of each pile, from the players' right to their left."""
    laid: int = 0
    set_aside: int = 0
    """How many hunters came too early."""
    bang: bool = False

    @property
    def due(self) -> int:
        """The pile that the next card goes on, which is also the line of the poem."""
        return self.laid % len(self.tops)


def lay(cards: Iterable[Card], variant: Variant, hunter: HunterOption = "cover") -> Table:
    """The table after these cards, which may be the first part of a deal."""
    table = Table((None,) * PILES[variant])
    for card in cards:
        if not card.belongs_to(variant):
            raise RuleError(f"the easy game has no {card.kind} cards: use left, right and hunter")
        table = lay_one(table, card, hunter)
    return table


def lay_one(table: Table, card: Card, hunter: HunterOption = "cover") -> Table:
    if table.bang:
        raise RuleError(f"{card} comes after the Bang!: end the deal at the hunter that counts")
    covered = (*table.tops[: table.due], card, *table.tops[table.due + 1 :])
    if card != HUNTER:
        return table._replace(tops=covered, laid=table.laid + 1)
    if None in table.tops:
        return table._replace(set_aside=table.set_aside + 1)
    return table._replace(tops=covered if hunter == "cover" else table.tops, bang=True)

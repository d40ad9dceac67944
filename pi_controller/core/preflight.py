"""Refuses at the start whatever would fail later: the settings, and the files that they name."""

from engine.moose.deck import load_deck
from pi_controller.board.layout import load_layout
from pi_controller.settings import Settings, check_together
from pi_controller.settings.checks import blaming


def check_settings(settings: Settings) -> None:
    check_together(settings)
    load_layout(settings)
    if settings.moose.deck:
        with blaming("moose.deck"):
            load_deck(settings.moose.deck)

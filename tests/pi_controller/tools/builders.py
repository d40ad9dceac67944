"""Builders who make mistakes, for the tests of the tools that ask them questions."""

from pi_controller.board.layout import load_layout
from pi_controller.settings import Settings, with_setting
from pi_controller.tools.harness.opening import simulated_builder

STARTER = {"board.maze": "starter"}


def settings_with(changes):
    settings = Settings()
    for key, value in changes.items():
        settings = with_setting(settings, key, value)
    return settings


def builder_for(changes, wiring=None, faults=()):
    settings = settings_with(changes)
    layout = load_layout(settings)
    return settings, layout, simulated_builder(settings, wiring or layout, faults)


def interfere(builder, text, *deeds):
    """The first questions that hold `text` get these deeds: a line to type, or a function."""
    deeds, ask, typed, lines = list(deeds), builder.ask, builder.typed, []

    def ask_first(question):
        if text not in question.text or not deeds:
            return ask(question)
        ask(question._replace(kind="nothing"))
        deed = deeds.pop(0)
        return lines.append(deed) if isinstance(deed, str) else deed()

    builder.ask = ask_first
    builder.typed = lambda: lines.pop(0) if lines else typed()

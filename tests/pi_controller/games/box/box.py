"""Plays a buzzer mode with no controller, and saves and loads its state after every event."""

import functools

import msgspec

from engine.whacky.dice import Dice
from pi_controller import words
from pi_controller.games.api import Action, Cue, Push, Refuse, Release, Tick
from pi_controller.settings.schema import MooseSettings, Settings

own_words = functools.cache(words.own_words)


class Box:
    def __init__(self, mode, seed=0, **moose):
        self.mode, self.dice, self.now = mode, Dice(seed=seed), 0.0
        self.state = mode.begin(Settings(moose=MooseSettings(**moose)), None)
        self.requests = []

    def send(self, event):
        state, self.requests = self.mode.handle(self.state, event, self.now, self.dice)
        self.state = msgspec.json.decode(msgspec.json.encode(state), type=self.mode.state)
        assert self.state == state

    def tap(self, buttons):
        for button in buttons.split():
            self.send(Push(button, self.now))
            requests = self.requests
            self.send(Release(button, self.now))
            self.requests = requests
            self.now += 0.001

    def act(self, text):
        self.send(Action(tuple(text.split())))

    def tick(self):
        self.now = max(self.now, self.mode.deadline(self.state))
        self.send(Tick())

    def tick_until(self, phase):
        while self.state.phase != phase:
            self.tick()

    @property
    def report(self):
        return self.mode.report(self.state)

    @property
    def view(self):
        return self.mode.view(self.state)

    @property
    def lit(self):
        return {colour: light.rhythm for colour, light in self.view.lamps}

    @property
    def cues(self):
        return [each.name for each in self.requests if isinstance(each, Cue)]

    @property
    def refusal(self):
        return next((each.hint.key for each in self.requests if isinstance(each, Refuse)), None)

    def check_words(self):
        """Every hint on show can be said in every language."""
        refused = [each.hint for each in self.requests if isinstance(each, Refuse)]
        for hint in [self.view.hint, *refused]:
            for language in ("en", "zh-Hant"):
                assert own_words(language)[f"hint.{hint.key}"].format_map(dict(hint.values))

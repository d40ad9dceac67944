"""Drives a refereeing mode alone, on a clock of its own."""

import msgspec

from engine.whacky.dice import Dice, Throw
from engine.whacky.maze import load_maze, mask_of
from pi_controller.games.api import Action, Cue, LeftOut, Press, Push, Refuse, Tick
from pi_controller.games.whacky.referee import REFEREE
from pi_controller.settings import Settings
from pi_controller.words import say
from tests.engine.whacky.playing import game, read

JOYSTICK = {"U": "up", "D": "down", "L": "left", "R": "right"}


class Bench:
    def __init__(self, setup="", mode=REFEREE, maze=None, seed=0, **settings):
        self.mode, self.now, self.dice, self.requests = mode, 0.0, Dice(seed=seed), []
        self.maze = maze or (game(setup).setup.maze if setup else load_maze("reference"))
        self.state = mode.begin(msgspec.convert(settings, Settings), self.maze)
        if setup:
            self.state = msgspec.structs.replace(self.state, game=game(setup))

    def send(self, event):
        self.state, requests = self.mode.handle(self.state, event, self.now, self.dice)
        self.requests += requests
        for shown in (self.view.hint, *(r.hint for r in requests if isinstance(r, Refuse))):
            assert say(f"hint.{shown.key}", **dict(shown.values))
        return list(requests)

    def wait(self, seconds):
        end = self.now + seconds
        while (deadline := self.mode.deadline(self.state)) is not None and deadline <= end:
            self.now, before = max(self.now, deadline), self.state
            self.send(Tick())
            assert self.mode.deadline(self.state) != deadline, before
        self.now = end

    def throw(self, number, piece="wit"):
        self.wait(1.5)
        self.dice.load(Throw(piece, number))
        self.tap("roll")
        self.wait(0.5)

    def tap(self, *buttons):
        return [self.send(Push(button, self.now)) for button in buttons][-1]

    def steer(self, route):
        return self.tap(*(JOYSTICK[direction] for direction in route))

    def press(self, places, late=False):
        return [self.send(Press([self.square(place)], late)) for place in places.split()][-1]

    def click(self, place):
        return self.send(Action(("step", place)))

    def mask(self, places):
        return self.send(LeftOut(mask_of(map(self.square, places.split()))))

    def square(self, place):
        return self.maze.square(*map(int, place.split(",")))

    def reloaded(self):
        return msgspec.json.decode(msgspec.json.encode(self.state), type=self.mode.state)

    def replayed(self):
        return read(self.mode.record(self.state))

    @property
    def view(self):
        return self.mode.view(self.state)

    @property
    def report(self):
        return self.mode.report(self.state)

    @property
    def cues(self):
        return [request.name for request in self.requests if isinstance(request, Cue)]

    def __getitem__(self, key):
        return self.report["game"][key]


def refusal(requests):
    (request,) = requests
    return request.hint.key

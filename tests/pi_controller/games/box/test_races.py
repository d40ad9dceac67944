"""Six hands come down at once, on bouncing contacts, and the news arrives in any order."""

import math
from collections import Counter
from itertools import pairwise
from random import Random

import pytest
from gpiozero import Device

from hal.debounce import STEADY, Debouncer
from hal.pi.gpio import Gpio
from hal.pi.switches import Buttons
from hal.ports import PLAYER_BUTTONS, ButtonEdge
from hal.sim import VirtualClock
from pi_controller.games.api import Push, Release, Tick
from pi_controller.games.box.moose import MOOSE
from pi_controller.games.box.quickdraw import QUICKDRAW
from pi_controller.settings import Settings
from tests.pi_controller.games.box.box import Box

CHI_SQUARED_LIMIT = 20.5  # Five degrees of freedom, at one chance in a thousand.


def opened(mode):
    box = Box(mode, anyone_calls=True)
    box.tap(" ".join(PLAYER_BUTTONS) + " roll")
    if mode is MOOSE:
        box.tap("blue")
    else:
        box.tick()
    assert box.report["bang"]["open"]
    return box


def contact(random, at):
    """One hand's raw edges: a press, and perhaps more, each bouncing as it closes and opens."""
    for stroke in range(random.choice([1, 1, 2, 4])):
        down = stroke % 2 == 0
        for bounce in range(random.choice([1, 3, 5])):
            yield down == (bounce % 2 == 0), at
            at += random.uniform(0.00002, 0.002)
        at += random.uniform(0.03, 0.08)


def race(random, at):
    """Who is first, and every raw edge with its time of arrival, in that order."""
    order, arrivals = random.sample(PLAYER_BUTTONS, 6), []
    for button in order:
        delay = random.uniform(0, random.choice([0.002, 0.002, 0.03]))
        edges = contact(random, at)
        arrivals += [(stamp + delay, ButtonEdge(button, down, stamp)) for down, stamp in edges]
        at += random.choice([0.0001, 0.0001, random.uniform(0.0001, 0.005)])
    return order[0], sorted(arrivals)


def debounced(arrivals):
    """Each clean edge with its time of arrival, which is when its level has been steady."""
    edges = []
    for button in PLAYER_BUTTONS:
        debouncer, own = Debouncer(button), [each for each in arrivals if each[1].button == button]
        for (now, raw), (later, _) in pairwise([*own, (math.inf, None)]):
            edges += [(now, edge) for edge in debouncer.change(raw.down, raw.at)]
            if later > now + STEADY:
                edges += [(now + STEADY, edge) for edge in debouncer.settle(raw.at + STEADY)]
    return sorted(edges)


def judge(box, timed_edges):
    """Who the mode says was first, and whose press reached it first."""
    mode, state = box.mode, box.state
    for now, (button, down, at) in timed_edges:
        if (due := mode.deadline(state)) is not None and due <= now:
            state, _ = mode.handle(state, Tick(), due, box.dice)
        state, _ = mode.handle(state, (Push if down else Release)(button, at), now, box.dice)
    return state.race.winner, timed_edges[0][1].button


def test_ten_thousand_races_name_the_right_winner_and_favour_no_seat():
    boxes, random = [opened(MOOSE), opened(QUICKDRAW)], Random(2024)
    wins, overtaken = Counter(), 0
    for number in range(10_000):
        box = boxes[number % 2]
        first, arrivals = race(random, box.now + 0.2)
        winner, heard_first = judge(box, debounced(arrivals))
        assert winner == first, f"race {number}"
        wins[winner] += 1
        overtaken += heard_first != first
    assert overtaken > 5000
    fair = 10_000 / 6
    assert sum((wins[seat] - fair) ** 2 / fair for seat in PLAYER_BUTTONS) < CHI_SQUARED_LIMIT


class Loop(VirtualClock):
    def call_soon_threadsafe(self, callback):
        self.call_at(self.now(), callback)


@pytest.mark.parametrize("mode", [MOOSE, QUICKDRAW], ids=["moose", "quickdraw"])
def test_races_through_the_gpiozero_driver_name_the_right_winner(mode, monkeypatch):
    monkeypatch.setattr(Device, "pin_factory", None)
    box, random, loop, heard = opened(mode), Random(2024), Loop(), []
    pins = {button: getattr(Settings().pins, button) for button in PLAYER_BUTTONS}
    buttons = Buttons(loop, Gpio("mock"), pins)
    buttons.start(lambda events: heard.extend((loop.now(), event) for event in events))
    while not heard:
        loop.run_next()

    def drive(raw):
        # A mock pin stamps its edge with this clock, as the kernel would.
        monkeypatch.setattr("gpiozero.pins.mock.monotonic", lambda: raw.at)
        pin = Device.pin_factory.pin(pins[raw.button])
        (pin.drive_low if raw.down else pin.drive_high)()

    try:
        for number in range(250):
            heard.clear()
            shift = loop.now() - box.now
            first, arrivals = race(random, loop.now() + 0.2)
            for now, raw in arrivals:
                loop.run_until(now)
                drive(raw)
            loop.run_for(0.1)
            edges = [(now - shift, edge._replace(at=edge.at - shift)) for now, edge in heard]
            assert judge(box, edges)[0] == first, f"race {number}"
            for button in PLAYER_BUTTONS:
                drive(ButtonEdge(button, False, loop.now()))
            loop.run_for(0.1)
    finally:
        buttons.close()


def test_the_driver_hands_on_a_press_that_bounces_long_before_a_later_clean_one(monkeypatch):
    monkeypatch.setattr(Device, "pin_factory", None)
    loop, heard = Loop(), []
    monkeypatch.setattr("gpiozero.pins.mock.monotonic", loop.now)
    buttons = Buttons(loop, Gpio("mock"), {"red": 17, "blue": 22})
    buttons.start(heard.extend)
    while not heard:
        loop.run_next()
    red, blue = Device.pin_factory.pin(17), Device.pin_factory.pin(22)
    for drive in [red.drive_low, blue.drive_low, *[red.drive_high, red.drive_low] * 5]:
        loop.run_for(0.0015)
        drive()
    loop.run_for(0.01)
    buttons.close()
    assert [edge.button for edge in heard[1:]] == ["red", "blue"]

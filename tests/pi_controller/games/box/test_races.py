"""Six hands come down at once, on bouncing contacts, and the news arrives in any order."""

from collections import Counter
from random import Random

import pytest
from gpiozero import Device

from hal.debounce import Debouncer
from hal.pi.gpio import Gpio
from hal.pi.switches import Buttons
from hal.ports import PLAYER_BUTTONS, ButtonEdge
from hal.sim import VirtualClock
from pi_controller.games.api import Push, Release, Tick
from pi_controller.games.box import moose, quickdraw
from pi_controller.settings import Settings
from tests.pi_controller.games.box.box import Box

CHI_SQUARED_LIMIT = 20.5  # Five degrees of freedom, at one chance in a thousand.


def opened(mode):
    box = Box(mode, anyone_calls=True)
    box.tap(" ".join(PLAYER_BUTTONS) + " roll")
    if mode is moose:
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


def judge(box, timed_edges):
    """Who the mode says was first, and whose press reached it first."""
    mode, state = box.mode, box.state
    for now, (button, down, at) in timed_edges:
        if (due := mode.deadline(state)) is not None and due <= now:
            state, _ = mode.handle(state, Tick(), due, box.dice)
        state, _ = mode.handle(state, (Push if down else Release)(button, at), now, box.dice)
    return state.race.winner, timed_edges[0][1].button


def test_ten_thousand_races_name_the_right_winner_and_favour_no_seat():
    boxes, random = [opened(moose), opened(quickdraw)], Random(2024)
    wins, overtaken = Counter(), 0
    for number in range(10_000):
        box = boxes[number % 2]
        first, arrivals = race(random, box.now + 0.2)
        debouncers = {button: Debouncer(button) for button in PLAYER_BUTTONS}
        edges = [
            (now, edge)
            for now, raw in arrivals
            for edge in debouncers[raw.button].change(raw.down, raw.at)
        ]
        winner, heard_first = judge(box, edges)
        assert winner == first, f"race {number}"
        wins[winner] += 1
        overtaken += heard_first != first
    assert overtaken > 5000
    fair = 10_000 / 6
    assert sum((wins[seat] - fair) ** 2 / fair for seat in PLAYER_BUTTONS) < CHI_SQUARED_LIMIT


class Loop(VirtualClock):
    def call_soon_threadsafe(self, callback):
        self.call_at(self.now(), callback)


@pytest.mark.parametrize("mode", [moose, quickdraw], ids=["moose", "quickdraw"])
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

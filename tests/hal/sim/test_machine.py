import random

import pytest

from hal.ports import (
    ButtonEdge,
    ButtonsHeld,
    Edge,
    LinkDown,
    LinkUp,
    PartStatus,
    PulseDone,
    PulseRefused,
    Snapshot,
    Tune,
)
from hal.sim import Machine, Parts, VirtualClock


class Running(Machine):
    """A machine that has booted and whose coil has rested."""

    def __init__(self, seed=0, **parts):
        super().__init__(VirtualClock(), Parts(**{"channels": 201, "pixels": 225} | parts), seed)
        self.wait = self.clock.run_for
        self.reboot()
        self.wait(2.1)
        self.events.clear()

    def reboot(self):
        self.events = []
        self.hardware = self.boot()
        self.hardware.start(self.events.extend)

    def take(self, *kinds):
        taken = [event for event in self.events if not kinds or isinstance(event, kinds)]
        self.events.clear()
        return taken

    def edges(self):
        return [edge[:2] for edge in self.take(Edge)]

    def eat(self, *channels):
        for channel in channels:
            self.press(channel)
            self.wait(0.075)
            self.release(channel)
            self.wait(0.075)

    def pulse(self):
        self.hardware.board.request_pulse(150, 0)
        self.wait(0.5)


@pytest.mark.parametrize("parts", [{}, {"active_low": False}, {"pico": False}])
def test_a_bouncing_sensor_gives_one_edge_a_change(parts):
    machine = Running(latching=False, **parts)
    machine.eat(*range(181, 201))
    assert machine.edges() == [(c, down) for c in range(181, 201) for down in (True, False)]
    assert not machine.pellets_down


def test_the_coil_lifts_every_pellet_but_a_jammed_one():
    machine = Running()
    machine.fault("jam", 2)
    machine.eat(1, 2, 3)
    assert machine.edges() == [(1, True), (2, True), (3, True)]
    machine.hardware.board.request_pulse(150, 0)
    machine.wait(0.1)
    assert machine.coil.on
    assert machine.handles_pulled
    machine.wait(0.1)
    assert isinstance(machine.events[-1], PulseDone)
    assert sorted(machine.edges()) == [(1, False), (3, False)]
    assert machine.pellets_down == {2}
    assert (machine.coil.on, machine.coil.pulses, machine.coil.longest_ms) == (False, 1, 150)


def test_a_failed_coil_is_driven_but_only_the_handles_lift_the_pellets():
    machine = Running()
    machine.fault("coil")
    machine.eat(1)
    machine.pulse()
    assert (machine.coil.pulses, machine.pellets_down) == (1, {1})
    machine.pull_handles()
    machine.wait(0.15)
    assert (machine.pellets_down, machine.handles_pulled) == (set(), False)


def test_a_refusal_says_when_a_pulse_will_be_allowed():
    machine = Running()
    machine.pulse()
    machine.hardware.board.request_pulse(150, 0)
    while not (refusals := machine.take(PulseRefused)):
        machine.clock.run_next()
    machine.wait(refusals[0].wait)
    machine.pulse()
    assert (refusals[0].reason, machine.coil.pulses) == ("rest", 2)


def test_a_hand_that_the_pi_has_not_heard_of_stops_the_pulse():
    machine = Running()
    machine.press(9)
    machine.wait(0.002)
    machine.pulse()
    assert (machine.take(PulseRefused), machine.coil.pulses) == ([("hand", 0)], 0)


def test_sensors_can_be_dead_stuck_or_chatter():
    machine = Running()
    machine.fault("dead", 1)
    machine.fault("stuck", 2)
    machine.eat(1)
    assert (machine.edges(), machine.pellets_down) == ([(2, True)], {1})
    machine.fault("chatter", 3)
    machine.wait(2)
    machine.mend("chatter", 3)
    machine.wait(0.1)
    edges = machine.edges()
    assert len(edges) > 30
    assert edges[-1] == (3, False)


@pytest.mark.parametrize(("fault", "reason"), [("unplug", "missing"), ("chain", "chain")])
def test_a_gap_is_reported_once_and_ends_with_a_snapshot(fault, reason):
    machine = Running()
    machine.fault(fault)
    machine.wait(1.5)
    assert [event.reason for event in machine.take()] == [reason]
    machine.eat(200)
    machine.wait(5)
    machine.mend(fault)
    machine.wait(3)
    assert [type(event) for event in machine.events] == [LinkUp, Snapshot]
    assert machine.events[1].down == 1 << 200


def test_pulling_the_lead_ends_a_pulse():
    machine = Running()
    machine.hardware.board.request_pulse(150, 0)
    machine.wait(0.051)
    machine.fault("unplug")
    machine.wait(1)
    assert (machine.coil.on, machine.coil.total_ms) == (False, 50)


def test_a_power_cut_at_the_start_of_a_pulse_leaves_the_pellets_down():
    machine = Running()
    machine.eat(1, 2, 3)
    machine.hardware.board.request_pulse(150, 0)
    machine.wait(0.005)
    assert machine.coil.on
    machine.reboot()
    assert not machine.handles_pulled
    machine.wait(1)
    assert machine.pellets_down == {1, 2, 3}


@pytest.mark.parametrize("seed", range(3))
def test_a_noisy_line_stays_up_and_loses_and_doubles_nothing(seed):
    machine, chance = Running(seed), random.Random(seed)
    machine.fault("noise")
    for pulses in range(1, 4):
        order = chance.sample(range(201), 201)
        machine.eat(*order)
        machine.wait(1)
        machine.pulse()
        machine.wait(60)
        assert not any(isinstance(event, LinkDown | Snapshot) for event in machine.events)
        edges = machine.edges()
        assert edges[:201] == [(channel, True) for channel in order]
        assert sorted(edges[201:]) == [(channel, False) for channel in range(201)]
        assert machine.coil.pulses == pulses


def test_a_frozen_pi_does_nothing_and_then_hears_every_press_with_its_time():
    machine, ran = Running(latching=False), []
    machine.hardware.clock.call_at(3, lambda: ran.append(machine.clock.now()))
    machine.fault("freeze")
    machine.eat(4, 5)
    machine.wait(10)
    assert machine.events == ran == []
    machine.mend("freeze")
    machine.wait(1)
    assert [edge.at for edge in machine.events] == pytest.approx(
        [2.1, 2.175, 2.25, 2.325], abs=0.01
    )
    assert ran == [pytest.approx(12.4)]


def test_a_pulse_ends_under_a_frozen_pi_and_one_that_it_held_back_never_starts():
    machine = Running()
    machine.hardware.board.request_pulse(150, 0)
    machine.fault("freeze")
    machine.hardware.board.request_pulse(150, 0)
    machine.wait(5)
    machine.mend("freeze")
    machine.wait(1)
    assert (machine.coil.pulses, machine.coil.total_ms) == (1, 150)
    assert machine.take(PulseRefused) == [("stale", 0)]


def test_a_power_cut_ends_the_old_program_and_leaves_pellets_and_figures():
    machine = Running()
    machine.pulse()
    machine.eat(7)
    machine.hold_button("roll")
    old = machine.hardware
    old.pixels.show(b"\xff" * 675)
    old.clock.call_at(machine.clock.now() + 0.5, pytest.fail)
    machine.reboot()
    old.pixels.show(b"\xff" * 675)
    machine.wait(1)
    assert ButtonsHeld(frozenset({"roll"})) in machine.events
    assert [snapshot.down for snapshot in machine.take(Snapshot)] == [1 << 7]
    assert (any(machine.frame), machine.coil.pulses) == (False, 1)
    assert 1900 < machine.milliamps_peak <= 2000


@pytest.mark.parametrize("seed", range(5))
def test_buttons_bounce_but_keep_the_stamp_of_their_first_contact(seed):
    machine = Running(seed)
    machine.hold_button("blue")
    machine.wait(0.0001)
    machine.fault("button", "red")
    machine.wait(0.1)
    assert machine.take() == [ButtonEdge("blue", True, 2.1), ButtonEdge("red", True, 2.1 + 0.0001)]


def test_a_display_that_fails_under_still_text_is_reported_and_comes_back():
    machine = Running()
    machine.hardware.display.show("12")
    machine.fault("display")
    machine.wait(1.5)
    assert [(status.part, bool(status.problem)) for status in machine.take()] == [("display", True)]
    machine.mend("display")
    machine.wait(3)
    assert (machine.take(), machine.text) == ([PartStatus("display", None)], "12")


def test_the_observer_hears_of_changes_and_not_of_an_idle_machine():
    machine, seen = Running(), []
    machine.observer = lambda: seen.append(machine.tunes_played)
    machine.hardware.pixels.show(bytes(675))
    machine.wait(10)
    machine.hardware.piezo.play(Tune("beep", ((440, 50),)), 0.5)
    assert (seen, machine.tune.name) == ([1], "beep")


def test_parts_that_are_not_fitted_have_no_port():
    hardware = Machine(VirtualClock(), Parts(display=False)).boot()
    assert hardware.board is hardware.pixels is hardware.display is None


@pytest.mark.parametrize("fault", [("rust",), ("dead", 201), ("button", "go"), ("noise", 1)])
def test_a_fault_that_cannot_be_is_refused(fault):
    with pytest.raises(ValueError, match=repr(fault[-1]) if fault[0] != "noise" else "takes no"):
        Running().fault(*fault)


@pytest.mark.parametrize("seed", range(10))
def test_spikes_on_a_lead_are_no_press_no_release_and_lend_no_stamp(seed):
    machine = Running(seed)

    def spikes(there, back):
        for _ in range(30):
            there("roll")
            machine.wait(0.00005)
            back("roll")
            machine.wait(0.005)

    spikes(machine.hold_button, machine.release_button)
    pressed_at = machine.clock.now()
    machine.hold_button("roll")
    machine.wait(0.01)
    spikes(machine.release_button, machine.hold_button)
    machine.wait(1)
    assert machine.take(ButtonEdge) == [("roll", True, pressed_at)]


@pytest.mark.parametrize("seed", range(10))
def test_a_hold_and_a_release_with_no_time_between_are_a_tap(seed):
    machine = Running(seed)
    machine.hold_button("roll")
    machine.release_button("roll")
    machine.wait(0.02)
    assert [edge.down for edge in machine.take(ButtonEdge)] == [True, False]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("gap", [0, 0.0001])
def test_presses_are_heard_in_their_order_however_each_bounces(seed, gap):
    machine, order = Running(seed), ["green", "red", "roll", "blue"]
    for button in order:
        machine.hold_button(button)
        machine.wait(gap)
    machine.wait(0.008)
    assert [edge.button for edge in machine.take(ButtonEdge)] == order


class BusyClock(VirtualClock):
    """Like a real loop on a busy computer, it takes 5 ms over each callback."""

    lag = 0.0

    def now(self):
        return max(super().now(), self.lag)

    def run_next(self, limit):
        self.lag = self.now() + 0.005
        return super().run_next(limit)


@pytest.mark.parametrize("seed", range(10))
def test_a_bounce_that_a_busy_computer_plays_late_is_still_one_press(seed):
    clock, events = BusyClock(), []
    machine = Machine(clock, Parts(display=False), seed)
    machine.boot().start(events.extend)
    machine.hold_button("roll")
    clock.run_for(1)
    assert [event.down for event in events if isinstance(event, ButtonEdge)] == [True]

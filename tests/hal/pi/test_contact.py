"""Noise on one pin, when its edges come late or never, on the virtual clock."""

from types import SimpleNamespace

import pytest

from hal.pi.contact import Contact
from hal.pi.polling import Poller


class Lead:
    """The pin's level, and a loop that runs each millisecond. Times are in milliseconds."""

    def __init__(self, has_edges=True):
        self.now = 0
        self.edges = []
        self.pin = SimpleNamespace(state=1)
        self.contact = Contact("roll", self.pin, True, has_edges, wake=lambda: None)

    def set(self, down):
        self.pin.state = int(not down)

    def deliver(self, down, at):
        self.pin.when_changed(at / 1000, int(not down))

    def run(self, milliseconds):
        for _ in range(milliseconds):
            edges = self.contact.advance(self.now / 1000)
            self.edges += [(down, round(at * 1000, 3)) for _, down, at in edges]
            self.now += 1.001


def test_a_press_counts_within_six_milliseconds_and_then_the_pin_is_left_alone():
    lead = Lead()
    lead.set(True)
    lead.deliver(True, 0)
    lead.run(6)
    assert (lead.edges, lead.contact.next_look) == ([(True, 0)], None)


@pytest.mark.parametrize("held", [False, True])
@pytest.mark.parametrize("late", [10, 400, 2000])
def test_a_spike_whose_end_is_delivered_late_does_nothing(late, held):
    lead = Lead()
    lead.set(held)
    lead.deliver(held, -50)
    lead.run(10)
    lead.edges.clear()
    lead.deliver(not held, 10)
    lead.run(late)
    lead.deliver(held, 10.05)
    lead.run(10)
    assert (lead.edges, lead.contact.next_look) == ([], None)


def test_a_late_loop_that_looks_during_another_spike_is_not_fooled():
    lead = Lead()
    lead.deliver(True, 0)
    lead.now = 50
    for down in [True, True, True, False] * 20:
        lead.set(down)
        lead.run(1)
    assert lead.edges == []


def test_a_spike_whose_end_is_late_lends_no_stamp_to_the_press_after_it():
    lead = Lead()
    lead.deliver(True, 0)
    lead.run(8)
    lead.set(True)
    lead.run(10)
    lead.deliver(False, 0.05)
    lead.deliver(True, 8)
    lead.run(10)
    assert lead.edges == [(True, 8)]


def test_a_spike_whose_end_is_lost_is_forgotten():
    lead = Lead()
    lead.deliver(True, 0)
    lead.run(1000)
    assert lead.contact.next_look is None
    lead.deliver(False, 1000)
    lead.run(10)
    assert lead.edges == []


@pytest.mark.parametrize("gap", [6, 300])
def test_the_start_of_one_spike_and_the_end_of_another_are_no_press(gap):
    lead = Lead()
    lead.deliver(True, 0)
    lead.run(gap)
    lead.deliver(False, gap)
    lead.run(50)
    assert lead.edges == []


def test_a_release_whose_last_edge_is_lost_still_comes():
    lead = Lead()
    for down, at in [(True, -100), (False, -2), (True, -1)]:
        lead.deliver(down, at)
    lead.run(1000)
    assert lead.edges == [(True, -100), (False, -2)]


def test_a_real_tap_whose_release_is_delivered_late_counts():
    lead = Lead()
    lead.now = 100
    lead.deliver(True, 0)
    lead.run(50)
    lead.deliver(False, 60)
    lead.run(10)
    assert lead.edges == [(True, 0), (False, 60)]


def test_a_pin_that_cannot_be_read_stops_nothing():
    lead = Lead()
    del lead.pin.state
    lead.deliver(True, 0)
    lead.run(1000)
    assert (lead.edges, lead.contact.next_look) == ([], None)


def polled(monkeypatch, *leads):
    """Gives a way to sweep by hand."""
    monkeypatch.setattr(Poller, "_work", lambda _: None)
    poller = Poller(lambda: leads[0].now / 1000)
    for lead in leads:
        poller.watch(lead.contact)

    def sweep(*levels):
        for down in levels:
            for lead in leads:
                lead.set(down)
            poller.sweep()
            for lead in leads:
                lead.run(1)

    return sweep


def test_polled_presses_in_one_sweep_tie_at_their_first_contact(monkeypatch):
    red, blue = Lead(has_edges=False), Lead(has_edges=False)
    polled(monkeypatch, red, blue)(True, False, *[True] * 6)
    assert red.edges == blue.edges == [(True, 0)]


def test_a_late_sweep_does_not_stretch_a_spike_into_a_press(monkeypatch):
    lead = Lead(has_edges=False)
    sweep = polled(monkeypatch, lead)
    sweep(True)
    lead.now += 30
    sweep(*[False] * 10)
    assert lead.edges == []


def test_a_polled_tap_counts_though_the_loop_was_busy_all_through_it(monkeypatch):
    lead = Lead(has_edges=False)
    sweep = polled(monkeypatch, lead)
    with monkeypatch.context() as busy:
        busy.setattr(lead.contact, "advance", lambda _: [])
        sweep(*[True] * 30, False)
    lead.run(10)
    assert [down for down, _ in lead.edges] == [True, False]

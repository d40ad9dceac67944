from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hal.debounce import Debouncer, StampOrder
from hal.ports import ButtonEdge


def debounced(*milliseconds, held=False):
    """The edges that pass when the contact flips at these times, as (down, stamp in ms)."""
    button, edges = Debouncer("red", held), []
    for flips, at in enumerate(milliseconds):
        edges += button.change((flips % 2 == 0) != held, at / 1000)
    return [(down, round(at * 1000, 6)) for _, down, at in edges + button.settle(1e9)]


def spikes(count, every, length):
    return [every * spike + end for spike in range(count) for end in (0, length)]


def test_a_press_passes_once_it_has_been_steady_with_the_stamp_of_its_first_contact():
    button = Debouncer("red")
    assert button.change(True, 1.0) == button.change(False, 1.001) == []
    assert button.change(True, 1.003) == button.settle(1.0069) == []
    assert button.settle(button.deadline) == [("red", True, 1.0)]
    assert button.deadline is None


@pytest.mark.parametrize("held", [False, True])
@pytest.mark.parametrize(
    "noise", [(0, 0.05), (0, 3.9), spikes(500, 0.1, 0.05), spikes(500, 3, 2.9), spikes(9, 10, 1)]
)
def test_spikes_either_way_do_nothing(noise, held):
    assert debounced(*noise, held=held) == []


@pytest.mark.parametrize("noise", [(45, 45.05), spikes(50, 1, 0.05)])
def test_earlier_noise_lends_no_stamp(noise):
    assert debounced(*noise, 50) == [(True, 50)]


def test_a_missed_deadline_loses_no_press_and_no_release():
    assert debounced(0, 1, 2, 10, 11, 12, 100) == [(True, 0), (False, 10), (True, 100)]


def test_two_spikes_with_the_edge_between_them_missed_are_no_press():
    button = Debouncer("red")
    assert button.change(True, 1.0) == button.change(True, 2.0) == []
    assert button.change(False, 2.00005) == button.settle(3.0) == []


@given(st.booleans(), st.lists(st.tuples(st.booleans(), st.floats(0, 0.05))))
def test_edges_alternate_in_time_order_and_end_where_the_contact_rests(held, changes):
    button, edges = Debouncer("red", held), []
    for (down, _), at in zip(changes, accumulate(gap for _, gap in changes), strict=True):
        edges += button.change(down, at)
    edges += button.settle(1e9)
    levels = [held, *(edge.down for edge in edges)]
    assert all(one != other for one, other in pairwise(levels))
    assert all(one.at <= other.at for one, other in pairwise(edges))
    assert levels[-1] == (changes[-1][0] if changes else held)


def test_endless_noise_on_one_lead_holds_up_a_press_on_another_for_25_ms_at_most():
    noisy, order = Debouncer("red"), StampOrder()
    press, passed_at = [ButtonEdge("blue", True, 0.0001)], []
    for millisecond in range(100):
        now = millisecond / 1000
        noisy.change(millisecond % 2 == 0, now)
        passed_at += [millisecond] * len(order.pass_on(press * (millisecond == 5), [noisy], now))
    assert (passed_at, order.deadline) == ([25], None)

import os
import signal

import pytest

from hal.pi.real_clock import RealClock


@pytest.fixture
def clock():
    with RealClock() as clock:
        yield clock


def test_timers_run_in_order_unless_cancelled(clock):
    ran, now = [], clock.now()
    clock.call_at(now + 0.002, lambda: ran.append("second"))
    clock.call_at(now + 0.001, lambda: ran.append("first"))
    clock.call_at(now, lambda: ran.append("cancelled")).cancel()
    clock.run_for(0.01)
    assert ran == ["first", "second"]


def test_a_wait_says_whether_its_condition_came_true(clock):
    ran = []
    clock.call_soon_threadsafe(lambda: ran.append(True))
    assert clock.wait_for(lambda: ran)
    assert not clock.wait_for(lambda: False, timeout=0.01)


@pytest.mark.parametrize("source", ["timer", "thread", "reader"])
def test_an_exception_in_any_callback_comes_out_of_the_run(clock, source):
    def crash():
        raise ValueError("a bug")

    reader, writer = os.pipe()
    os.close(writer)
    {
        "timer": lambda: clock.call_at(0, crash),
        "thread": lambda: clock.call_soon_threadsafe(crash),
        "reader": lambda: clock.add_reader(reader, crash),
    }[source]()
    with pytest.raises(ValueError, match="a bug"):
        clock.run_for(30)
    clock.remove_reader(reader)
    os.close(reader)


def test_sigterm_ends_the_run_between_callbacks(clock):
    ran = []
    clock.call_at(0, lambda: (signal.raise_signal(signal.SIGTERM), ran.append("to its end")))
    with pytest.raises(KeyboardInterrupt):
        clock.run_for(30)
    assert ran == ["to its end"]


def test_a_crash_at_the_moment_of_a_signal_is_still_a_crash(clock):
    signal.raise_signal(signal.SIGTERM)
    clock.call_at(0, lambda: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        clock.run_for(30)

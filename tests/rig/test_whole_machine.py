"""`whacky run` against the firmware in MicroPython, seen only through its lights and display."""

import signal
import time

import pytest

from tests.rig.pico import Pico
from tests.rig.running import eating_order


@pytest.fixture
def rig(prepare, tool, tmp_path):
    run = prepare(f'[board]\nmaze = "starter"\nport = "{tmp_path}/ttyACM"\n[coil]\npulse_ms = 240')
    pico = Pico(tool("micropython"), tmp_path, run.layout.chips)
    pico.plug()
    run.start()
    yield run, pico
    pico.unplug()


def eat(run, pico, *channels):
    left = run.lit_pellets - set(channels)
    time.sleep(0.012)  # Presses that keep coming faster are a fault.
    pico.press(*channels)
    run.wait_for(lambda: run.lit_pellets == left)


def start_playing(run):
    layout = run.layout
    run.wait_for(lambda: run.lit_pellets == set(layout.channels.values()))
    run.throw()
    return eating_order(layout)


def win_and_ask_for_a_reset(run, pico, pellets):
    # Five at a time, since a whole board in half a second is a fault.
    for first in range(0, len(pellets), 5):
        time.sleep(0.07)
        pico.press(*pellets[first : first + 5])
    run.wait_for(lambda: "WIN" in run.display)
    time.sleep(3.1)
    run.tap("roll")
    run.wait_for(lambda: pico.pulses, meanwhile=lambda: time.sleep(0.001))


def test_a_whole_game_and_its_reset_go_on_through_a_pulled_lead(rig):
    run, pico = rig
    pellets = start_playing(run)
    for channel in pellets[:10]:
        eat(run, pico, channel)

    pico.unplug()
    run.wait_for(lambda: "E01" in run.log)
    pico.press(pellets[10])
    pico.plug()
    run.wait_for(lambda: run.lit_pellets == set(pellets[11:]))
    for channel in pellets[11:-1]:
        eat(run, pico, channel)
    assert pico.pulses == []

    pico.join_the_coil_to_the_handles()
    win_and_ask_for_a_reset(run, pico, pellets)
    run.wait_for(lambda: run.lit_pellets == set(pellets) and "ROLL" in run.display)
    run.throw()
    eat(run, pico, pellets[0])
    assert pico.pulses == [240]

    assert run.stop() == 0
    assert (run.strip.lit, run.display) == (set(), "")
    assert "Traceback" not in run.log


def test_a_controller_killed_mid_pulse_leaves_one_timed_pulse_and_a_dark_strip(rig):
    run, pico = rig
    pellets = start_playing(run)
    win_and_ask_for_a_reset(run, pico, pellets)
    run.process.kill()
    assert run.process.wait() == -signal.SIGKILL
    run.wait_for(lambda: run.strip.lit == set())

    # The pellets did not rise, and yet a boot must not start the solenoid.
    run.start()
    time.sleep(3.5)
    assert pico.pulses == [240]
    pico.join_the_coil_to_the_handles()
    run.tap("roll")
    run.wait_for(lambda: run.lit_pellets == set(pellets) and "ROLL" in run.display)
    assert pico.pulses == [240, 240]

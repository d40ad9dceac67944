import pytest

from pi_controller.commands import Adjust, Start, Tap
from pi_controller.store import read_history
from tests.pi_controller.playing import STARTER, THREE, fault_kinds, pellets


@pytest.fixture
def sim(simulation):
    """Three pellets are down, and the coil has rested."""
    simulation.throw(3)
    simulation.press(*THREE)
    simulation.wait(2)
    return simulation


def pulse_starts(sim):
    starts = []

    def watch():
        if sim["coil.pulses"] > len(starts):
            starts.append(sim.clock.now())

    sim.machine.observer = watch
    return starts


def test_lights_and_piezo_warn_for_a_second_first(sim):
    sim.controller.command(Start())
    sim.wait(0.99)
    assert (sim["sound"], sim["hint"], sim["coil.pulses"]) == ("warning", "hands_off", 0)
    sim.wait(0.1)
    assert sim["coil.on"]


def test_pellet_that_changes_starts_the_warning_again_and_belongs_to_no_game(sim):
    sim.controller.command(Start())
    sim.wait(0.8)
    sim.press("1,1")
    sim.wait(0.8)
    assert sim["coil.pulses"] == 0
    sim.wait(2)
    assert (sim["coil.pulses"], sim["game.pellets_left"], sim["game.power_rolls"]) == (1, 201, 0)


def test_hands_that_stay_on_the_board_are_asked_to_pull_the_handles(sim):
    sim.controller.command(Start())
    for at in pellets(sim)[:18]:
        sim.press(at)
        sim.wait(0.5)
    sim.wait(5)
    assert (sim["hint"], sim["coil.pulses"], sim["faults"]) == ("pull_handles", 0, 0)
    sim.handles()
    sim.wait(1)
    assert (sim["hint"], sim["game.pellets_left"]) == ("throw", 201)


def test_mashed_buttons_do_not_cut_the_warning_short(sim):
    sim.controller.command(Start())
    sim.tap("roll", "caught", "undo")
    assert sim["sound"] == "warning"


def test_dead_coil_is_reported_after_three_tries_that_keep_the_rest(sim):
    starts = pulse_starts(sim)
    sim.fault("coil")
    tunes = sim.machine.tunes_played
    sim.start("table")
    assert sim.machine.tunes_played - tunes == len(["warning"] * 3 + ["handles"])
    assert (len(starts), fault_kinds(sim), sim["hint"]) == (3, ["coil"], "pull_handles")
    assert min(starts[1] - starts[0], starts[2] - starts[1]) >= 2.15
    sim.handles()
    sim.wait(1)
    assert (sim["game.pellets_left"], sim["faults"]) == (201, 1)
    sim.mend("coil")
    sim.press("9,15")
    sim.start("table")
    assert sim["faults"] == 0


def test_roll_plays_on_when_nothing_can_lift_the_pellets(sim):
    for at in THREE:
        sim.fault("jam", at)
    sim.start("table")
    sim.tap("roll")
    sim.throw(1)
    assert (sim["game.pellets_left"], sim["coil.pulses"]) == (198, 3)


@pytest.mark.parametrize("cut", ["power", "lead"])
def test_reset_that_was_cut_off_waits_for_roll(sim, cut):
    sim.controller.command(Start())
    sim.wait(0.5)
    if cut == "power":
        sim.powercut()
    else:
        sim.fault("unplug")
        sim.wait(3)
        sim.mend("unplug")
    sim.wait(30)
    sim.press("1,1")
    sim.wait(30)
    assert (sim["coil.pulses"], sim["hint"]) == (0, "roll_to_reset")
    sim.tap("roll")
    sim.wait(3)
    assert (sim["coil.pulses"], sim["game.pellets_left"]) == (1, 201)


def test_pi_that_hung_in_the_warning_waits_for_roll(sim):
    sim.controller.command(Start())
    sim.wait(0.5)
    sim.fault("freeze")
    sim.wait(5)
    sim.mend("freeze")
    sim.wait(10)
    assert (sim["coil.pulses"], sim["hint"]) == (0, "roll_to_reset")


def test_roll_that_waited_for_a_hanging_pi_fires_nothing(simulate):
    sim = simulate(STARTER)
    sim.press(*pellets(sim))
    sim.wait(4)
    sim.fault("freeze")
    sim.tap("roll")
    sim.wait(60)
    sim.mend("freeze")
    sim.wait(10)
    assert (sim["coil.pulses"], sim["hint"]) == (0, "roll_to_reset")


def test_game_started_with_the_lead_out_waits_for_roll_once_it_is_back(sim):
    sim.fault("unplug")
    sim.start("table")
    assert fault_kinds(sim) == ["link"]
    sim.mend("unplug")
    sim.wait(10)
    assert (sim["coil.pulses"], sim["hint"]) == (0, "roll_to_reset")


def test_game_played_with_the_lead_out_takes_the_board_as_it_finds_it(sim):
    sim.fault("unplug")
    sim.start("table")
    sim.handles()
    sim.throw(1)
    sim.press("9,15")
    sim.mend("unplug")
    sim.wait(5)
    assert (sim["game.pellets_left"], sim["game.rolls_left"]) == (200, 1)


def test_solenoid_turned_off_in_the_warning_never_fires(sim):
    sim.controller.command(Start())
    sim.wait(0.9)
    sim.controller.command(Adjust(solenoid=False))
    sim.wait(10)
    assert (sim["coil.pulses"], sim["hint"]) == (0, "pull_handles")


def test_with_no_solenoid_one_rising_pellet_is_a_pull(simulate):
    sim = simulate({"coil.fitted": False})
    sim.press("9,15")
    sim.start("table")
    assert sim["display"] == "PULL"
    sim.handles()
    sim.wait(1)
    assert (sim["hint"], sim["game.pellets_left"]) == ("throw", 201)


def test_two_pellets_that_pop_up_stay_eaten(simulation):
    simulation.press("9,15", "8,15")
    simulation.handles()
    simulation.wait(2)
    assert (simulation["game.pellets_left"], simulation["light.9,15"]) == (199, "off")


@pytest.mark.parametrize(("jammed", "left", "faults"), [(3, 195, 0), (2, 199, 2)])
def test_a_pull_lifts_more_than_half(sim, jammed, left, faults):
    others = ["1,2", "1,3", "1,4"]
    sim.press(*others)
    for at in others[:jammed]:
        sim.fault("jam", at)
    sim.handles()
    sim.wait(2)
    assert (sim["game.pellets_left"], sim["faults"]) == (left, faults)


def test_press_straight_after_a_pull_belongs_to_the_new_game(sim):
    sim.handles()
    sim.wait(0.02)
    sim.press("1,2")
    sim.wait(2)
    assert (sim["game.pellets_left"], sim["game.rolls_left"], sim["faults"]) == (200, 2, 0)


@pytest.mark.parametrize("seed", range(3))
def test_whole_board_pulled_over_a_noisy_line_is_one_pull(simulate, seed):
    sim = simulate(STARTER, seed=seed)
    sim.press(*pellets(sim))
    sim.fault("noise")
    sim.handles()
    sim.wait(5)
    assert (sim["game.pellets_left"], sim["faults"]) == (57, 0)


def test_handles_pulled_with_the_lead_out_start_a_new_game(sim):
    sim.fault("unplug")
    sim.handles()
    sim.wait(3)
    sim.mend("unplug")
    sim.wait(3)
    assert (sim["game.pellets_left"], sim["game.rolls_left"]) == (201, 2)


def cut_a_pulse_off(sim, cut, after=0.01):
    sim.controller.command(Start())
    sim.wait_until(lambda: sim["coil.on"])
    sim.wait(after)
    if cut == "power":
        sim.powercut()
    else:
        sim.fault("unplug")
        sim.mend("unplug")
    sim.wait(3)


@pytest.mark.parametrize("cut", ["power", "lead"])
def test_three_pulses_that_are_cut_off_stop_the_solenoid_until_it_is_switched_on_again(sim, cut):
    for _ in range(3):
        assert sim["faults"] == 0
        cut_a_pulse_off(sim, cut)
    sim.powercut()
    sim.tap("roll")
    sim.start("table")
    assert (sim["fault_codes"], sim["hint"], sim["coil.pulses"]) == (["E06"], "pull_handles", 3)
    sim.controller.command(Adjust(solenoid=False))
    sim.controller.command(Adjust(solenoid=True))
    sim.start("table")
    assert (sim["faults"], sim["pellets_down"], sim["coil.pulses"]) == (0, 0, 4)


@pytest.mark.parametrize("cut", ["power", "lead"])
def test_pulse_that_is_cut_off_but_lifts_the_pellets_starts_the_count_again(sim, cut):
    for after in (0.01, 0.01, 0.1, 0.01, 0.01):
        sim.press("9,15")
        cut_a_pulse_off(sim, cut, after)
    assert (sim["faults"], sim["hint"]) == (0, "roll_to_reset")


def test_dead_coil_is_stopped_after_twelve_resets_until_it_is_switched_on_again(sim):
    sim.fault("coil")
    for _ in range(11):
        sim.start("table")
    assert sim["fault_codes"] == ["E04"]
    sim.powercut()
    for _ in range(2):
        sim.start("table")
    assert (sim["fault_codes"], sim["hint"], sim["coil.pulses"]) == (["E06"], "pull_handles", 36)
    sim.mend("coil")
    sim.controller.command(Adjust(solenoid=False))
    sim.controller.command(Adjust(solenoid=True))
    sim.start("table")
    assert (sim["faults"], sim["pellets_down"], sim["coil.pulses"]) == (0, 0, 37)


def test_history_has_each_pulse_once_whether_or_not_it_was_cut_off(sim):
    for after in (0.01, 0.01, 0.3):
        cut_a_pulse_off(sim, "lead", after)
    kinds = [event.kind for event in read_history(sim.controller.data_folder).events]
    assert kinds.count("pulse") == sim["coil.pulses"] == 3


def test_power_cut_does_not_forget_the_reset_of_a_game_that_began_with_the_lead_out(simulate):
    sim = simulate(STARTER)
    sim.press(*pellets(sim))
    sim.fault("unplug")
    sim.start("table")
    sim.throw(2)
    sim.mend("unplug")
    sim.wait(2)
    assert sim["hint"] == "roll_to_reset"
    sim.powercut()
    assert (sim["hint"], sim.controller.status().pellets) == ("roll_to_reset", ())


def test_reset_is_still_due_while_the_board_is_not_yet_found_after_a_power_cut(sim):
    sim.controller.command(Start())
    sim.fault("unplug")
    sim.powercut()
    assert (sim["hint"], len(sim.controller.status().pellets)) == ("roll_to_reset", 198)


@pytest.mark.parametrize("command", [Start(), Tap("roll")])
@pytest.mark.parametrize(("waited", "pulses"), [(2, 1), (9, 0)])
def test_command_that_waited_for_a_hanging_pi_fires_nothing(sim, command, waited, pulses):
    sim.controller.command(Start(), waited=9)
    sim.controller.command(command, waited=waited)
    sim.wait(3)
    assert sim["coil.pulses"] == pulses

import pytest

from pi_controller.commands import CreditPellet, Mask
from tests.pi_controller.playing import STARTER, THREE, fault_kinds, pellets, square


def test_chattering_sensor_is_masked_across_games_and_comes_back(simulation):
    simulation.press("9,15")
    simulation.fault("chatter", "1,2")
    simulation.wait(1.5)
    assert fault_kinds(simulation) == ["chatter"]
    simulation.powercut()
    simulation.start("table")
    assert (simulation["coil.pulses"], simulation["game.pellets_left"]) == (1, 200)
    simulation.mend("chatter", "1,2")
    simulation.wait(3)
    assert (simulation["faults"], simulation["game.pellets_left"]) == (0, 201)


def test_three_chattering_sensors_are_no_pull(simulation):
    simulation.throw(3)
    for at in THREE:
        simulation.fault("chatter", at)
    simulation.wait(10)
    assert (simulation["faults"], simulation["game.rolls_left"]) == (3, 1)


def test_stuck_sensor_is_left_out_and_the_game_can_be_won(simulate):
    sim = simulate(STARTER)
    sim.fault("stuck", "1,1")
    sim.wait(0.1)
    sim.start("table")
    assert (fault_kinds(sim), sim["light.1,1"]) == (["stuck"], "off")
    sim.press(*pellets(sim, but=["1,1"]))
    assert sim["game.winner"] == "wit"
    sim.mend("stuck", "1,1")
    sim.wait(1)
    assert (sim["faults"], sim["game.winner"]) == (0, "wit")


def test_stuck_sensor_on_a_momentary_board_is_left_out_and_then_reported(simulate):
    sim = simulate({"board.sensors": "momentary"})
    sim.fault("stuck", "8,15")
    sim.wait(0.1)
    sim.start("table")
    assert sim["game.pellets_left"] == 200
    sim.wait(1.5)
    assert fault_kinds(sim) == ["stuck"]


def test_sensor_that_keeps_being_credited_is_masked_until_it_answers(simulation):
    simulation.fault("dead", "8,15")
    for _ in range(3):
        assert simulation["faults"] == 0
        simulation.throw(3)
        simulation.press(*THREE)
        simulation.start("table")
    assert (fault_kinds(simulation), simulation["game.pellets_left"]) == (["dead"], 200)
    simulation.mend("dead", "8,15")
    simulation.press("8,15")
    assert (simulation["faults"], simulation["game.pellets_left"]) == (0, 200)


def test_presses_found_after_a_gap_credit_nothing(simulation):
    simulation.throw(3)
    simulation.press("9,15")
    simulation.fault("unplug")
    simulation.press("8,14")
    simulation.mend("unplug")
    simulation.wait(3)
    assert (simulation["game.pellets_left"], simulation["light.8,15"]) == (199, "on")


def test_operator_masks_and_credits(simulation):
    operate, at = simulation.controller.command, square(simulation, "1,1")
    operate(Mask(at))
    assert (fault_kinds(simulation), simulation["light.1,1"]) == (["masked"], "off")
    operate(Mask(at, masked=False))
    assert (simulation["faults"], simulation["light.1,1"]) == (0, "on")
    operate(CreditPellet(at))
    assert (simulation["game.pellets_left"], simulation["game.power_rolls"]) == (200, 0)
    for nowhere in (0, -1, 10**30):
        operate(Mask(nowhere))
        assert (simulation["hint"], simulation["faults"]) == ("no_such_pellet", 0)


def test_pellet_brought_back_while_it_is_down_stays_out_of_the_game(simulation):
    at = square(simulation, "1,2")
    simulation.controller.command(Mask(at))
    simulation.press("1,2")
    simulation.controller.command(Mask(at, masked=False))
    assert simulation["game.pellets_left"] == 200


def test_broken_chain_is_one_fault_and_no_presses(simulation):
    simulation.fault("chain")
    simulation.wait(1.5)
    assert (fault_kinds(simulation), simulation["game.pellets_left"]) == (["chain"], 201)


def blip(sim, at):
    sim.fault("stuck", at)
    sim.wait(0.02)
    sim.mend("stuck", at)


@pytest.mark.parametrize("sensors", ["latching", "momentary"])
def test_sensors_that_blip_every_minute_are_named_and_attract_comes(simulate, sensors):
    sim = simulate(STARTER | {"board.sensors": sensors, "lights.fps": 1})
    for _ in range(15):
        for at in ("1,1", "9,8"):
            blip(sim, at)
            sim.wait(30)
    named = [(fault.code, fault.where) for fault in sim.controller.status().faults]
    assert (sim["mode"], named) == ("attract", [("E11", "1,1"), ("E11", "9,8")])


def test_sensor_that_blipped_comes_back_after_a_quarter_of_an_hour(simulate):
    sim = simulate(STARTER | {"game.attract": False, "lights.fps": 1})
    for _ in range(4):
        sim.wait(60)
        blip(sim, "1,1")
    sim.wait(890)
    assert fault_kinds(sim) == ["chatter"]
    sim.wait(20)
    assert sim["faults"] == 0


def test_drumming_on_a_square_and_slow_walks_over_it_are_no_blips(simulate):
    sim = simulate(STARTER | {"board.sensors": "momentary", "lights.fps": 1})
    for at, pause in [("5,6", 1)] * 10 + [("4,6", 20), ("5,6", 20)] * 5:
        sim.press(at)
        sim.wait(pause)
    assert sim["faults"] == 0


def test_blip_is_no_pull_while_the_board_asks_for_the_handles(simulate):
    sim = simulate(STARTER | {"coil.fitted": False})
    sim.press("5,6", "4,6")
    sim.start("table")
    blip(sim, "1,1")
    sim.wait(1)
    assert (sim["hint"], sim["faults"]) == ("pull_handles", 0)

import pytest

from pi_controller.commands import Start
from pi_controller.store.database import reading
from tests.pi_controller.playing import STARTER, fault_kinds, hold_for, pellets, square

FLAT = STARTER | {"board.sensors": "momentary"}


def all_at_once(change, kind, sim):
    for at in pellets(sim):
        change(kind, at)


def lay_a_hand_on(sim, squares):
    for at in squares:
        sim.machine.press(sim.layout.channels[square(sim, at)])
    sim.wait(0.5)


def game_of(sim):
    status = sim.controller.status()
    return status.game_id, status.stage, status.report, status.pellets, status.sensors


def wins(sim):
    with reading(sim.controller.data_folder) as database:
        return database.execute("SELECT * FROM games WHERE winners != ''").fetchall()


@pytest.mark.parametrize(
    ("changes", "eaten"),
    [(STARTER, 2), (STARTER, 50), (FLAT, 2), (FLAT, 56), (STARTER | {"game.mode": "referee"}, 0)],
)
@pytest.mark.parametrize("seed", range(2))
def test_game_is_as_it_was_when_the_sensors_come_back(simulate, changes, eaten, seed):
    sim = simulate(changes, seed=seed)
    sim.throw(3)
    sim.press(*pellets(sim)[::-1][:eaten])
    before = game_of(sim)
    all_at_once(sim.fault, "stuck", sim)
    sim.wait(3)
    assert (sim["fault_codes"], game_of(sim), wins(sim)) == (["E05"], before, [])
    all_at_once(sim.mend, "stuck", sim)
    sim.wait(1)
    assert (sim["faults"], game_of(sim)) == (0, before)


def one_by_one(sim, change, squares, apart):
    for at in squares:
        change(sim.layout.channels[square(sim, at)])
        sim.wait(apart)


@pytest.mark.parametrize(("changes", "apart"), [({}, 0.004), ({}, 0.01), (STARTER, 0.01)])
def test_supply_that_sags_and_comes_back_slowly_changes_nothing(simulate, changes, apart):
    sim = simulate(changes)
    sim.throw(3)
    sim.press(*pellets(sim)[:3])
    before, others = game_of(sim), pellets(sim)[3:]
    for change, codes in (sim.fault, ["E05"]), (sim.mend, []):
        for at in others:
            change("stuck", at)
            sim.wait(apart)
        sim.wait(1)
        assert (sim["fault_codes"], game_of(sim), wins(sim)) == (codes, before, [])


@pytest.mark.parametrize(("covered", "codes", "left"), [(46, [], 155), (90, ["E05"], 201)])
def test_more_than_two_forearms_in_a_scan_are_a_failure(simulate, covered, codes, left):
    sim = simulate({})
    lay_a_hand_on(sim, pellets(sim)[:covered])
    assert (sim["fault_codes"], sim["game.pellets_left"]) == (codes, left)


@pytest.mark.parametrize(("swept", "apart"), [(201, 0.012), (90, 0.003)])
def test_dragged_finger_and_sweeping_hands_are_play(simulate, swept, apart):
    sim = simulate({})
    one_by_one(sim, sim.machine.press, pellets(sim)[:swept], apart)
    sim.wait(0.5)
    assert (sim["faults"], sim["game.pellets_left"]) == (0, 201 - swept)


@pytest.mark.parametrize(
    ("far_end", "apart", "codes", "left"),
    [("7,8", 0.003, [], 0), ("7,8", 0, ["E05"], 6), ("11,1", 0.003, ["E05"], 6)],
)
def test_last_six_pellets_win_if_a_hand_could_press_them(simulate, far_end, apart, codes, left):
    sim = simulate(STARTER)
    last = ["1,8", "2,8", "3,8", "4,8", "5,8", far_end]
    sim.press(*(at for at in pellets(sim) if at not in last))
    one_by_one(sim, sim.machine.press, last, apart)
    sim.wait(0.5)
    assert (sim["fault_codes"], sim["game.pellets_left"]) == (codes, left)


@pytest.mark.parametrize("gap", ["lead", "power"])
def test_failure_that_is_found_after_a_gap_is_no_win(simulate, gap):
    sim = simulate(STARTER)
    sim.throw(3)
    sim.press("5,6")
    before = game_of(sim)
    sim.fault("unplug")
    all_at_once(sim.fault, "stuck", sim)
    sim.wait(20)
    if gap == "power":
        sim.powercut()
    sim.mend("unplug")
    sim.wait(2)
    assert (sim["fault_codes"], game_of(sim)) == (["E05"], before)
    all_at_once(sim.mend, "stuck", sim)
    sim.wait(1)
    assert (sim["faults"], game_of(sim)) == (0, before)


@pytest.mark.parametrize(("before", "meanwhile", "left"), [(1, 40, 16), (47, 10, 0)])
def test_much_play_with_the_lead_out_counts(simulate, before, meanwhile, left):
    sim = simulate(STARTER)
    sim.press(*pellets(sim)[:before])
    sim.fault("unplug")
    sim.press(*pellets(sim)[before : before + meanwhile])
    sim.mend("unplug")
    sim.wait(2)
    assert (sim["faults"], sim["game.pellets_left"]) == (0, left)


@pytest.mark.parametrize(
    ("maze", "covered", "left"), [("starter", 23, 34), ("first-evening", 8, 0)]
)
def test_forearm_on_the_board_is_play(simulate, maze, covered, left):
    sim = simulate({"board.maze": maze})
    lay_a_hand_on(sim, pellets(sim)[:covered])
    assert (sim["faults"], sim["game.pellets_left"]) == (0, left)


@pytest.mark.parametrize("changes", [STARTER, FLAT])
def test_failure_does_not_end_attract(simulate, changes):
    sim = simulate(changes)
    sim.start("attract")
    all_at_once(sim.fault, "stuck", sim)
    sim.wait(1)
    assert (sim["mode"], fault_kinds(sim)) == ("attract", ["surge"])
    all_at_once(sim.mend, "stuck", sim)
    sim.wait(1)
    assert (sim["mode"], sim["faults"]) == ("attract", 0)


def test_failure_under_the_menu_counts_for_nothing_when_it_closes(simulate):
    sim = simulate(STARTER)
    sim.press("5,6")
    hold_for(sim, "undo", 3.1)
    all_at_once(sim.fault, "stuck", sim)
    sim.wait(1)
    sim.tap("undo")
    assert (fault_kinds(sim), sim["game.pellets_left"]) == (["surge"], 56)


def test_failure_in_the_warning_cuts_the_reset_off(simulate):
    sim = simulate(STARTER)
    sim.press("5,6")
    sim.controller.command(Start())
    all_at_once(sim.fault, "stuck", sim)
    sim.wait(10)
    assert (fault_kinds(sim), sim["coil.pulses"]) == (["surge"], 0)
    all_at_once(sim.mend, "stuck", sim)
    sim.wait(1)
    assert (sim["faults"], sim["hint"], sim["coil.pulses"]) == (0, "roll_to_reset", 0)


def test_pellet_pressed_during_the_failure_counts_afterwards(simulate):
    sim = simulate(STARTER)
    all_at_once(sim.fault, "stuck", sim)
    sim.wait(1)
    sim.press("5,6")
    all_at_once(sim.mend, "stuck", sim)
    sim.wait(1)
    assert (sim["faults"], sim["game.pellets_left"]) == (0, 56)


def test_handles_clear_the_code_if_every_pellet_really_was_down(simulate):
    sim = simulate(STARTER)
    lay_a_hand_on(sim, pellets(sim))
    assert fault_kinds(sim) == ["surge"]
    sim.handles()
    sim.wait(1)
    assert (sim["faults"], sim["game.pellets_left"]) == (0, 57)


@pytest.mark.parametrize("powercut", [False, True])
def test_sensors_that_all_let_go_in_one_scan_are_no_pull(simulate, powercut):
    sim = simulate(STARTER)
    sim.press(*pellets(sim)[:10])
    before = game_of(sim)
    all_at_once(sim.fault, "dead", sim)
    sim.wait(1)
    if powercut:
        sim.powercut()
        sim.wait(1)
    assert (fault_kinds(sim), game_of(sim)) == (["surge"], before)
    all_at_once(sim.mend, "dead", sim)
    sim.wait(1)
    assert (sim["faults"], game_of(sim)) == (0, before)


def test_pull_that_was_taken_for_a_failure_counts_at_the_next_press(simulate):
    sim = simulate(STARTER)
    sim.press(*(eaten := pellets(sim)[:10]))
    for at in eaten:
        sim.fault("dead", at)
    sim.wait(1)
    sim.press("5,6")
    sim.wait(1)
    assert (sim["faults"], sim["game.pellets_left"]) == (0, 56)


def test_pellets_that_fall_back_after_each_pulse_blame_the_solenoid(simulate):
    sim = simulate(STARTER)
    sim.press(*pellets(sim))
    sim.controller.command(Start())
    for _ in range(3):
        sim.wait_until(lambda: sim["coil.on"])
        sim.wait_until(lambda: not sim["coil.on"])
        lay_a_hand_on(sim, pellets(sim))
    assert fault_kinds(sim) == ["coil"]


def test_pellets_that_fall_back_after_half_a_pull_leave_no_code(simulate):
    sim = simulate(STARTER)
    sim.press(*(eaten := pellets(sim)[:40]))
    before = game_of(sim)
    sim.machine.pull_handles()
    sim.wait(0.08)
    lay_a_hand_on(sim, eaten)
    assert (sim["faults"], game_of(sim)) == (0, before)


def test_menu_stops_no_clock_while_people_could_play_on_unseen(simulate):
    sim = simulate(STARTER | {"game.time_limit_s": 100})
    sim.press("5,6")
    hold_for(sim, "undo", 3.1)
    all_at_once(sim.fault, "stuck", sim)
    left = sim["seconds_left"]
    sim.wait(10)
    assert sim["seconds_left"] == left - 10

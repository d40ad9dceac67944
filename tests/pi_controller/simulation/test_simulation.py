import math

import pytest

from pi_controller.cli import main
from pi_controller.settings import SettingError, Settings, with_setting


@pytest.mark.parametrize(
    "changes",
    [{"Board.maze": "starter"}, {"board.MAZE": "starter"}, {"board": {"maze": "starter"}}],
)
def test_a_setting_is_applied_however_it_is_written(simulate, changes):
    assert simulate(changes)["game.pellets_left"] == 57


def test_changing_part_of_a_section_keeps_the_rest():
    settings = with_setting(
        with_setting(Settings(), "coil.pulse_ms", 90), "COIL", {"Fitted": False}
    )
    assert (settings.coil.fitted, settings.coil.pulse_ms) == (False, 90)


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("board", "starter"),
        ("board.", 1),
        ("maze", "starter"),
        ("board", {"mase": 1}),
        (7, 1),
        ("version.a", 1),
    ],
)
def test_a_setting_that_cannot_be_applied_is_refused(key, value):
    with pytest.raises(SettingError):
        with_setting(Settings(), key, value)


@pytest.mark.parametrize(
    ("step", "arguments", "cause"),
    [
        ("start", ["refere"], 'did you mean "referee"'),
        ("press", ["a,b"], "no pellet with a sensor at a,b"),
        ("press", [7], "no pellet with a sensor at 7"),
        ("press", [(1, 2, 3)], "no pellet with a sensor at 1,2,3"),
        ("throw", [13], "1 to 12, not 13"),
        ("throw", [9, "red"], "1 to 8, not 9"),
        ("wait", [-1], "cannot wait"),
        ("wait", [math.nan], "cannot wait"),
        ("tap", ["rol"], "no button 'rol'"),
        ("fault", ["pixel", "0,0"], "no pixel at 0,0"),
        ("fault", ["pixel"], "no pixel None"),
    ],
)
def test_a_step_that_makes_no_sense_is_a_value_error(simulation, step, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        getattr(simulation, step)(*arguments)


@pytest.mark.parametrize("fault", [("dead:8,15",), ("dead 8,15",), ("dead", "8,15")])
def test_a_fault_has_one_spelling_everywhere(simulation, fault, capsys):
    simulation.fault(*fault)
    simulation.press("8,15")
    assert simulation["game.pellets_left"] == 201
    assert main(["selftest", "sensors", "--fault", " ".join(fault)]) == 1
    assert "no signal from 8,15" in capsys.readouterr().out


def test_the_controller_has_a_button_as_soon_as_it_is_asked(simulation):
    simulation.hold("roll")
    assert simulation.controller.status().stage == "playing"

import json
import time

from pi_controller.cli import main
from pi_controller.commands import Adjust, CreditPellet, Mask
from pi_controller.store import history, read_history
from tests.pi_controller.playing import hold_for
from tests.store.cards import STARTER, fill


def told(sim):
    events = reversed(read_history(sim.controller.data_folder).events)
    return [" ".join(filter(None, (it.kind, it.subject, it.value, it.source))) for it in events]


def flicker(sim, square):
    sim.fault("chatter", square)
    sim.wait(0.8)
    sim.mend("chatter", square)
    sim.wait(3)


def test_everything_is_told_in_order_while_the_date_runs_backwards(simulate, monkeypatch):
    dates = iter(range(2 * 10**9, 0, -(10**5)))
    monkeypatch.setattr(time, "time", lambda: next(dates))
    sim = simulate(STARTER | {"console.locked": True, "web.pin": "246810"})
    sim.press("5,6")
    sim.start("table")
    sim.controller.report_fault("settings", "pin = 246810")
    sim.controller.clear_fault("settings")
    sim.powercut()
    hold_for(sim, "undo", 3.1)
    sim.tap("left", "left", "right", "caught", "up", "left", "undo")
    square = sim.layout.maze.square(1, 1)
    for command in Mask(square), Mask(square, False), Mask(0), CreditPellet(square):
        sim.controller.command(command)
    sim.controller.command(Adjust(volume=5))
    assert told(sim) == [
        "boot unknown",
        "change start table page",
        "pulse",
        "fault settings",
        "mended settings",
        "boot unclean",
        "change solenoid off menu",
        "change mask 1,1 page",
        "change unmask 1,1 page",
        "change credit 1,1 page",
        "change volume 5 page",
    ]
    assert "246810" not in str(read_history(sim.controller.data_folder))


def test_a_clean_stop_is_told_from_a_power_cut(simulate):
    sim = simulate(STARTER)
    sim.controller.close()
    sim.powercut()
    assert told(sim) == ["boot unknown", "boot clean"]


def test_a_flapping_fault_is_counted_and_takes_two_lines_an_hour(simulate):
    sim = simulate({"board.fitted": False, "game.mode": "moose", "lights.fps": 1})
    for _ in range(50):
        sim.controller.report_fault("supply", "")
        sim.wait(1)
        sim.controller.clear_fault("supply")
        sim.wait(1)
    assert told(sim)[1:] == ["fault supply", "mended supply"] * 3
    sim.wait(3600)
    ended, began, *earlier = read_history(sim.controller.data_folder).events
    assert (len(earlier), began.times, round(began.seconds), round(ended.seconds)) == (
        7,
        47,
        98,
        99,
    )


def test_a_flapping_fault_that_stays_on_does_not_read_as_over(simulate):
    sim = simulate({"board.fitted": False, "game.mode": "moose", "lights.fps": 1})
    for _ in range(5):
        sim.controller.clear_fault("supply")
        sim.wait(1)
        sim.controller.report_fault("supply", "")
        sim.wait(1)
    sim.wait(62)
    assert told(sim)[1:] == ["fault supply", "mended supply"] * 3 + ["fault supply"]
    assert read_history(sim.controller.data_folder).events[0].times == 2


def test_the_sensors_that_fail_most_come_first(simulate):
    sim = simulate(STARTER)
    for square in "1,1", "5,6", "5,6":
        flicker(sim, square)
    sensors = read_history(sim.controller.data_folder).sensors
    assert [(it.square, it.times) for it in sensors] == [("5,6", 2), ("1,1", 1)]


def test_the_oldest_of_a_kind_go_and_push_out_no_other_kind(simulate, monkeypatch):
    monkeypatch.setattr(history, "MOST_OF_A_KIND", 2)
    sim = simulate(STARTER)
    for volume in range(9):
        sim.controller.command(Adjust(volume=volume))
    assert told(sim) == ["boot unknown", "change volume 7 page", "change volume 8 page"]


def test_the_command_shows_the_history(tmp_path, capsys):
    fill(tmp_path)
    (settings := tmp_path / "whacky.toml").write_text('[system]\ndata = "."\n')
    main(["stats", "--config", str(settings)])
    assert "Solenoid: off (on a page)" in capsys.readouterr().out
    main(["stats", "--config", str(settings), "--json"])
    assert json.loads(capsys.readouterr().out)["history"]["events"][0]["subject"] == "mask"

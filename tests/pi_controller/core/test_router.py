"""One owner of input at a time: the menu, else the reset, else the game."""

import dataclasses

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pi_controller.commands import Adjust, CreditPellet, Mask, Play, Start, Tap
from pi_controller.core import menu
from pi_controller.games.api import Action, Credit, Hold, Press, Push, Release
from pi_controller.games.registry import installed
from pi_controller.simulation import Simulation
from pi_controller.store import read_statistics
from tests.pi_controller.playing import STARTER, hold_for, pellets, square

TIMED = STARTER | {"game.time_limit_s": 60, "lights.fps": 1}
ROW = ("5,6", "4,6", "3,6", "3,5", "7,6", "8,6", "9,6")


def open_the_menu(sim):
    hold_for(sim, "undo", 3.1)
    assert sim["hint"].startswith("menu")


def test_pellets_under_the_menu_count_when_it_closes_and_start_the_clock(simulate):
    sim = simulate(TIMED)
    sim.press("5,6")
    open_the_menu(sim)
    sim.wait(10)
    assert sim["seconds_left"] == 57
    sim.press("4,6")
    sim.wait(4)
    assert (sim["hint"], sim["game.pellets_left"], sim["seconds_left"]) == ("menu_mode", 56, 53)
    sim.tap("undo")
    assert (sim["game.pellets_left"], sim["light.4,6"]) == (55, "off")


@pytest.mark.parametrize("locked", [False, True])
def test_a_win_played_under_the_menu_is_stored_with_its_true_time(simulate, locked):
    sim = simulate(TIMED | {"console.locked": locked})
    first, *others = pellets(sim)
    sim.press(first)
    open_the_menu(sim)
    sim.press(*others)
    sim.wait(15)
    (game,) = read_statistics(sim.controller.data_folder).today
    assert (game.winners, game.seconds) == (("wit",), pytest.approx(3 + 56 * 0.15, abs=0.3))


def test_pellets_under_the_menu_count_only_until_the_time_is_up(simulate):
    sim = simulate(TIMED | {"game.time_limit_s": 10})
    sim.press("5,6")
    open_the_menu(sim)
    sim.press("4,6")
    sim.wait(8)
    sim.press("3,6")
    sim.tap("undo")
    (game,) = read_statistics(sim.controller.data_folder).today
    assert (game.ending, game.score, round(game.seconds)) == ("time", 2, 10)


def test_the_prompt_for_the_code_stops_no_clock(simulate):
    sim = simulate(TIMED | {"console.locked": True})
    sim.press("5,6")
    open_the_menu(sim)
    sim.wait(10)
    assert sim["seconds_left"] == 47
    sim.tap("left", "left", "right", "caught")
    sim.wait(10)
    assert (sim["hint"], sim["seconds_left"]) == ("menu_mode", 47)


@pytest.mark.parametrize("sensors", ["latching", "momentary"])
def test_pellets_under_the_menu_outlive_a_power_cut(simulate, sensors):
    sim = simulate(STARTER | {"board.sensors": sensors})
    open_the_menu(sim)
    sim.press("5,6", "4,6")
    sim.powercut()
    assert (sim["game.pellets_left"], sim["hint"]) == (55, "throw")


def test_a_pull_under_the_menu_keeps_the_result_and_the_menu(simulate):
    sim = simulate(STARTER)
    open_the_menu(sim)
    sim.press(*ROW)
    sim.handles()
    sim.wait(1)
    (game,) = read_statistics(sim.controller.data_folder).today
    assert (sim["hint"], sim["game.pellets_left"], game.score) == ("menu_mode", 57, len(ROW))


def test_a_pellet_under_the_menu_ends_attract_only_when_it_closes(simulate):
    sim = simulate(TIMED)
    sim.wait(121)
    open_the_menu(sim)
    sim.press("5,6")
    assert sim["mode"] == "attract"
    sim.tap("undo")
    assert (sim["mode"], sim["hint"]) == ("table", "roll_to_reset")


def test_the_roll_that_leaves_the_menu_cannot_take_the_offer(simulate):
    sim = simulate(STARTER)
    sim.press(*ROW)
    sim.wait(46)
    open_the_menu(sim)
    sim.tap("down", "down")
    hold_for(sim, "roll", 2.5)
    sim.wait(5)
    assert (sim["coil.pulses"], sim["game.pellets_left"]) == (0, 50)


def test_a_hold_does_not_reach_the_game_through_the_menu(simulate):
    sim = simulate(STARTER)
    sim.press(*pellets(sim, but=ROW[:2]))
    open_the_menu(sim)
    hold_for(sim, "down", 2.5)
    sim.tap("undo")
    assert sim["game.pellets_left"] == 2


def test_a_pages_move_or_credit_is_refused_under_the_menu(simulate):
    sim = simulate(STARTER | {"game.mode": "referee"})
    sim.throw(3)
    open_the_menu(sim)
    for command in Play(("step", "5,6")), CreditPellet(square(sim, "4,6")):
        sim.controller.command(command)
        assert (sim["hint"], sim["game.pellets_left"]) == ("not_now", 57)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (Adjust(brightness=101), "Adjust: Expected `int` <= 100 - at `$.brightness`"),
        (Adjust(level="brutal"), "Invalid enum value 'brutal'"),
        (Adjust(solenoid="no"), "at `$.solenoid`"),
        (Start("refere"), 'unknown mode "refere": did you mean "referee"?'),
        (Start(side="both"), "Invalid enum value 'both'"),
        (Mask("8,15"), "Mask: Expected `int`, got `str` - at `$.square`"),
        (CreditPellet(None), "at `$.square`"),
        (Tap("rol"), 'unknown button "rol": did you mean "roll"?'),
        (Play("step"), "at `$.words`"),
        ("start", "is none of pi_controller.commands"),
    ],
)
def test_a_wrong_command_is_refused_and_changes_nothing(simulation, command, cause):
    before = simulation.controller.status().preferences
    with pytest.raises(ValueError, match=cause.replace("$", r"\$").replace("?", "")):
        simulation.controller.command(command)
    simulation.powercut()
    assert (simulation.controller.status().preferences, simulation["mode"]) == (before, "table")


@pytest.mark.parametrize(("mode", "page"), [("referee", "/play"), ("moose", "/deck")])
def test_with_no_console_a_game_says_which_page_plays_it(simulate, mode, page):
    sim = simulate({"console.fitted": False, "game.mode": mode})
    assert sim.controller.status().view.hint.values == (("page", page),)
    sim.controller.command(Tap("roll" if mode == "referee" else "red"))
    assert sim["hint"] in ("tumbling", "box_join")


def test_with_no_console_a_game_that_no_page_plays_says_so_and_still_takes_taps(simulate):
    sim = simulate({"console.fitted": False, "game.mode": "quickdraw"})
    assert sim["hint"] == "needs_console"
    sim.controller.command(Tap("red"))
    assert sim["game.players"] == ["red"]


def test_the_menu_stops_no_clock_while_the_sensors_are_out_of_touch(simulate):
    sim = simulate(TIMED)
    sim.press("5,6")
    open_the_menu(sim)
    sim.fault("unplug")
    sim.wait(10)
    assert (sim["hint"], sim["seconds_left"]) == ("menu_mode", 47)


@pytest.mark.parametrize(("hang_s", "pulses"), [(0.5, 1), (4, 0)])
def test_a_roll_in_the_menu_that_waited_for_a_hung_pi_fires_nothing(simulate, hang_s, pulses):
    sim = simulate(STARTER)
    sim.press(*ROW)
    open_the_menu(sim)
    sim.fault("freeze")
    sim.tap("roll")
    sim.wait(hang_s)
    sim.mend("freeze")
    sim.wait(5)
    assert (sim["game.pellets_left"], sim["coil.pulses"]) == (57, pulses)


@pytest.mark.parametrize(("hang_s", "pulses"), [(0.5, 1), (4, 0)])
def test_a_held_roll_that_waited_for_a_hung_pi_fires_nothing(simulate, hang_s, pulses):
    sim = simulate(STARTER)
    sim.press(*ROW)
    sim.wait(46)
    sim.hold("roll")
    sim.wait(1)
    sim.fault("freeze")
    sim.wait(hang_s)
    sim.mend("freeze")
    sim.wait(5)
    assert (sim["game.pellets_left"], sim["coil.pulses"]) == (57, pulses)


def test_a_pages_move_ends_attract_and_fires_nothing(simulate):
    sim = simulate(TIMED)
    sim.press(*ROW)
    sim.start("attract")
    sim.controller.command(Play(("step", "1,1")))
    sim.wait(5)
    assert (sim["hint"], sim["coil.pulses"]) == ("roll_to_reset", 0)


def test_a_button_that_is_down_as_the_menu_opens_is_released_for_the_game(simulate):
    sim = simulate({"game.mode": "quickdraw"})
    sim.hold("red")
    open_the_menu(sim)
    sim.release("red")
    sim.tap("undo", "blue", "roll")
    sim.wait_until(lambda: sim["bang.open"])
    assert sim["lamp.red"] == "on"
    assert "red" in dict(sim.controller.status().view.lamps)


def test_holding_undo_again_does_not_open_the_menu_anew(simulate):
    sim = simulate(STARTER)
    open_the_menu(sim)
    sim.tap("down")
    hold_for(sim, "undo", 3.1)
    assert sim["hint"] == "menu_new_game"


def test_a_pellet_under_the_menu_is_not_kept_for_a_game_that_waits_for_its_reset(simulate):
    sim = simulate(STARTER | {"coil.fitted": False})
    sim.press("5,6")
    sim.start("table")
    open_the_menu(sim)
    sim.press("4,6")
    sim.handles()
    sim.wait(1)
    assert [game.score for game in read_statistics(sim.controller.data_folder).today] == [1]


class Owners:
    """Notes what the menu and the game are given, by standing in front of both."""

    def __init__(self, patch):
        self.sim, self.menu, self.game = None, [], []
        self._push = menu.push
        patch.setattr(menu, "push", self._to_menu)
        for name, mode in installed().modes.items():
            spied = dataclasses.replace(mode, handle=self._spy(mode.handle))
            patch.setitem(installed().modes, name, spied)

    def _to_menu(self, shown, button, *rest):
        self.menu.append(button)
        return self._push(shown, button, *rest)

    def _spy(self, handle):
        def spy(state, event, now, dice):
            if isinstance(event, Push | Hold | Release | Action | Credit):
                controller = self.sim.controller
                assert not controller._router.menu, f"{event} reached the game through the menu"
                assert controller._pellets.ready, f"{event} reached the game during a reset"
                assert controller._lifecycle.game.paused_at is None, f"{event} took no time"
            self.game.append((event, now))
            return handle(state, event, now, dice)

        return spy


_BUTTON = st.sampled_from(["roll", "roll", "up", "down", "left", "caught", "undo", "red"])
_STEP = st.one_of(
    st.tuples(st.sampled_from(["tap", "tap", "hold", "release"]), _BUTTON),
    st.tuples(st.just("press"), st.sampled_from(ROW)),
    st.tuples(st.just("wait"), st.sampled_from([0.3, 1.1, 2.2, 16])),
    st.tuples(st.sampled_from(["menu", "menu", "start", "handles", "credit"]), st.none()),
)


@settings(max_examples=120)
@given(
    mode=st.sampled_from(["table", "table", "referee", "quickdraw", "attract"]),
    locked=st.booleans(),
    steps=st.lists(_STEP, min_size=12, max_size=40),
)
def test_no_input_has_two_owners_and_none_is_played_on_a_standing_clock(mode, locked, steps):
    changes = TIMED | {"game.mode": mode, "console.locked": locked, "game.time_limit_s": 3000}
    with pytest.MonkeyPatch.context() as patch:
        owners = Owners(patch)
        with Simulation(changes) as sim:
            owners.sim = sim
            for kind, what in steps:
                in_menu, owners.menu[:], owners.game[:] = sim.controller._router.menu, [], []
                before = sim.controller._lifecycle.game
                _take_step(sim, kind, what)
                events = [event for event, _ in owners.game]
                pushes = [each.button for each in events if isinstance(each, Push)]
                assert not (kind == "tap" and what in pushes and what in owners.menu)
                still_open = in_menu and in_menu.closes_at > sim.clock.now()
                if kind in ("press", "handles", "credit") and still_open:
                    assert sim.controller._router.menu, f"{kind} closed the menu"
                if kind == "press":
                    game = sim.controller._lifecycle.game
                    assert game.paused_at is None or not game.session.deferred
                    # A pull ends the game, which is first given the pellets that it was owed.
                    waits = still_open and game is before
                    assert not (waits and any(isinstance(each, Press) for each in events))


def _take_step(sim, kind, what):
    if kind == "menu":
        hold_for(sim, "undo", 3.1)
    elif kind == "start":
        sim.controller.command(Start())
    elif kind == "credit":
        sim.controller.command(CreditPellet(square(sim, "1,1")))
    else:
        getattr(sim, kind)(*[what] * (what is not None))
    sim.wait(0.03)


@settings(max_examples=25)
@given(gaps=st.lists(st.sampled_from([0.2, 1.0, 6.0, "menu", "leave"]), min_size=8, max_size=25))
def test_the_games_clock_counts_every_second_between_two_pellets_under_one_menu(gaps):
    with pytest.MonkeyPatch.context() as patch:
        owners = Owners(patch)
        with Simulation(TIMED | {"game.time_limit_s": 3000}) as sim:
            owners.sim, lit, runs = sim, iter(pellets(sim)), [[]]
            for gap in gaps:
                if gap == "menu":
                    hold_for(sim, "undo", 3.1)
                    runs.append([])
                elif gap == "leave":
                    sim.tap("undo")
                else:
                    runs[-1].append((square(sim, label := next(lit)), sim.clock.now()))
                    sim.press(label)
                    sim.wait(gap)
            sim.wait(16)
    played = {each.squares[0]: now for each, now in owners.game if isinstance(each, Press)}
    for run in runs:
        lags = [at - played[pellet] for pellet, at in run]
        assert max(lags, default=0) - min(lags, default=0) < 0.02

from dataclasses import replace
from itertools import pairwise

import msgspec
import pytest

from engine.whacky.dice import Throw
from engine.whacky.game import Game
from engine.whacky.maze import load_maze
from pi_controller.games.api import Credit
from pi_controller.games.whacky.attract import ATTRACT
from pi_controller.games.whacky.referee import SOLO
from tests.engine.whacky.playing import game
from tests.pi_controller.games.whacky.refereed import Bench, refusal


def after_wits_move():
    bench = Bench("set turn wit", SOLO)
    bench.throw(2)
    bench.steer("LL")
    bench.dice.number = (4,)
    return bench


def test_the_computer_throws_and_shows_its_move_step_by_step():
    bench, trail = after_wits_move(), [None]
    for _ in range(40):
        bench.wait(0.1)
        trail += [bench.maze.square(*at) for at in bench["monsters"].values() if at]
    steps = [to for at, to in pairwise(trail) if at != to]
    assert (len(steps), steps[0]) == (4, bench.maze.door)
    assert SOLO.accepts_roll(bench.state, bench.now)


def test_a_person_cannot_move_or_slip_for_the_computer():
    bench = after_wits_move()
    bench.wait(1.4)
    assert (bench.report["computer"], bench.report["side"], bench.report["level"]) == (
        True,
        "wit",
        "easy",
    )
    for answer in (bench.tap("up"), bench.tap("roll"), bench.press("1,1"), bench.click("10,8")):
        assert refusal(answer) == "computers_turn"
    bench.wait(5)
    assert bench["pellets_left"] == 199


def test_undo_stops_at_the_start_of_the_players_own_move():
    bench = after_wits_move()
    bench.tap("undo")
    bench.wait(5)
    assert (bench["wit"], bench.report["mover"]) == ([9, 15], "wit")
    bench.steer("L")
    bench.wait(5)
    assert refusal(bench.tap("undo")) == "only_your_own_move"
    bench.throw(3)
    bench.steer("UU")
    assert refusal(bench.tap("undo", "undo", "undo")) == "only_your_own_move"
    assert (bench["wit"], bench.report["steps_left"]) == ([8, 15], 3)


def test_the_computer_opens_as_wit_and_the_game_is_fresh_until_the_person_throws():
    bench = Bench(mode=SOLO, solo={"side": "monsters", "level": "hard"})
    bench.wait(60)
    assert (bench["turn"], SOLO.stage(bench.state)) == ("monsters", "fresh")
    assert bench["pellets_left"] < 201
    bench.throw(1, "red")
    assert SOLO.stage(bench.state) == "playing"


def test_a_game_reloaded_at_every_tick_goes_the_same_way():
    benches = [Bench(mode=SOLO, solo={"side": "monsters", "level": "hard"}) for _ in range(2)]
    while (deadline := SOLO.deadline(benches[0].state)) is not None:
        benches[1].state = benches[1].reloaded()
        for bench in benches:
            bench.wait(deadline - bench.now + 1e-9)
    assert benches[0].state == benches[1].state
    assert len(benches[0].state.game.facts) >= 2


def test_the_computer_thinks_in_slices_and_is_done_before_the_dice_stop():
    bench = Bench(mode=SOLO, solo={"side": "monsters", "level": "hard"})
    bench.dice.load(Throw("wit", 12))
    slices = set()
    while not bench.state.plan:
        bench.wait(0.01)
        slices.add(bench.state.progress)
    assert len(slices - {None}) >= 2
    assert bench.now < bench.state.tray.stops_at


@pytest.mark.parametrize(
    ("level", "red", "acts"),
    [
        ("easy", "1,1", ["power", "move"]),
        ("hard", "8,15", ["move", "power"]),
        ("hard", "1,1", ["move"]),
    ],
)
def test_the_computer_spends_a_saved_power_as_its_level_would(level, red, acts):
    bench = Bench(mode=SOLO, solo={"side": "monsters", "level": level})
    position = game(f"set turn wit|set red {red}").position
    saved = Game(replace(position, turns=position.turns.save_power()))
    bench.state = msgspec.structs.replace(bench.state, game=saved)
    bench.dice.load(Throw("wit", 1))
    bench.wait(30)
    assert [fact.kind for fact in bench.state.game.facts[:2]] == acts


def test_attract_plays_game_after_game_between_light_shows():
    bench, shows = Bench(mode=ATTRACT, maze=load_maze("first-evening")), []
    for _ in range(150):
        shows.append(bench.view.show.name if bench.view.show else "play")
        assert bench.reloaded() == bench.state
        assert ATTRACT.stage(bench.state) == "fresh"
        bench.wait(1)
    acts = [shows[0], *(now for before, now in pairwise(shows) if now != before)]
    assert acts[:2] == acts[3:5] == ["attract", "play"]
    assert acts[2] in ("win", "loss")


def test_attract_takes_up_a_long_game_again_after_the_show():
    bench = Bench(mode=ATTRACT)
    bench.wait(71)
    left = bench["pellets_left"]
    assert bench.view.show.name == "attract"
    bench.wait(20)
    assert bench.view.show is None
    assert bench["pellets_left"] < left < 201


@pytest.mark.parametrize(("side", "tune"), [("wit", "win"), ("monsters", "loss")])
def test_the_tune_at_the_end_takes_the_persons_side(side, tune):
    bench = Bench("set pellets 9,15", SOLO, solo={"side": side})
    bench.send(Credit(bench.square("9,15")))
    assert (bench["winner"], bench.cues[-1]) == ("wit", tune)

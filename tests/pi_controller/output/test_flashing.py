"""WCAG 2.3.1: a flash is a pair of opposite changes of 10% in brightness, over a large area."""

import itertools
from typing import get_args, get_type_hints

import pytest

from hal.limiter import limit
from pi_controller.board.layout import load_layout
from pi_controller.commands import Start
from pi_controller.output import waves
from pi_controller.output.palette import shade
from pi_controller.output.scene import Scene, Tint
from pi_controller.settings import Settings
from pi_controller.view import Hint, Light, Show, View
from tests.pi_controller.playing import pellets

LAYOUT = load_layout(Settings())
PIXELS = list(LAYOUT.pixels.values())
TIMES = [frame / 30 for frame in range(150)]
SHOWS = get_args(get_type_hints(Show)["name"])


def turns(levels):
    """The moments at which a light has changed direction by a tenth of its brightest."""
    step, rising = max(level for _, level in levels) / 10, None
    low = high = levels[0][1]
    for time, level in levels:
        low, high = min(low, level), max(high, level)
        if (rising is not True and level - low > step) or (
            rising is not False and high - level > step
        ):
            rising, low, high = level > low, level, level
            yield time
        elif rising is not None and (level == high if rising else level == low):
            low = high = level


def flashes_a_second(frames):
    """The most that a quarter of the board's pixels, or more, reach in any one second."""

    def most(pixel):
        at = 3 * pixel
        changes = list(turns([(t, 2 * f[at] + 7 * f[at + 1] + f[at + 2]) for t, f in frames]))
        return max((sum(t <= u < t + 1 for u in changes) for t in changes), default=0) / 2

    return sorted(map(most, PIXELS))[-len(PIXELS) // 4]


def drawn(show=None, tint=None, brightness_limit=2000):
    scene, view = Scene(LAYOUT), View(Hint(""), pellets=LAYOUT.maze.pellets, show=show)
    frames = (scene.draw(view, t, t, tint and Tint(tint, t), None)[0] for t in TIMES)
    return [(t, limit(bytes(f), brightness_limit)) for t, f in zip(TIMES, frames, strict=True)]


def test_the_measure_catches_a_strobe():
    size = 3 * LAYOUT.pixel_count
    strobe = [(t, bytes([255 * (int(t * 8) % 2)]) * size) for t in TIMES]
    assert flashes_a_second(strobe) == 4


@pytest.mark.parametrize("milliamps", [2000, 10000])
@pytest.mark.parametrize("name", SHOWS)
def test_show_flashes_three_times_a_second_at_most(name, milliamps):
    assert flashes_a_second(drawn(Show(name, 0), brightness_limit=milliamps)) <= 3


@pytest.mark.parametrize("name", waves.TINTS)
def test_tint_flashes_three_times_a_second_at_most(name):
    assert 0 < flashes_a_second(drawn(tint=name)) <= 3


def mash_the_last_life(sim):
    for _ in range(2):
        sim.throw(1)
        sim.tap("caught")
    sim.throw(1)
    return lambda: sim.tap("caught", "undo")


def mash_the_warning(sim):
    sim.press("9,15")
    squares = iter(pellets(sim))
    return lambda: (sim.controller.command(Start()), sim.press(next(squares)), sim.tap("roll"))


def mash_the_modes(sim):
    modes = itertools.cycle(["moose", "table", "attract"])
    return lambda: (sim.controller.command(Start(next(modes))), sim.wait(0.07))


@pytest.mark.parametrize("prepare", [mash_the_last_life, mash_the_warning, mash_the_modes])
def test_mashing_cannot_make_the_board_flash(simulation, prepare):
    mash, frames = prepare(simulation), []
    simulation.machine.observer = lambda: frames.append(
        (simulation.clock.now(), simulation.machine.frame)
    )
    for _ in range(16):
        mash()
    assert flashes_a_second(frames) <= 3


def test_each_monster_has_a_rhythm_of_its_own():
    def rhythm(colour):
        return tuple(max(shade(Light(colour, "monster"), t)) > 128 for t in TIMES)

    assert len({rhythm(colour) for colour in ("red", "blue", "pink", "orange")}) == 4

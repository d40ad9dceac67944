"""A press changes its own pixel and no other, however the board is wired."""

from random import Random

import pytest

from engine.whacky.dice import Throw
from engine.whacky.maze import load_maze, squares_in
from engine.whacky.position import Position
from engine.whacky.routes import end_squares, walk
from hal.ports import Edge
from pi_controller.board.map_file import WiringMap, format_map
from pi_controller.layout import CONSOLE_PIXELS
from pi_controller.simulation import Simulation

MAZE = load_maze("reference")
ROUTE = "LLULLUUUUU"
THROWN = Position.opening(MAZE).throw(Throw("wit", 12))
POSITIONS = [walk(THROWN, ROUTE[:steps]) for steps in range(len(ROUTE) + 1)]
WALKED = [position.wit for position in POSITIONS[1:]]
PLAIN = set(squares_in(MAZE.pellets & ~MAZE.yellow))


def shuffled_map():
    random, pellets = Random(1), list(squares_in(MAZE.pellets))
    channels = random.sample(range(len(pellets)), len(pellets))
    count = CONSOLE_PIXELS + len(MAZE.squares)
    pixels = random.sample(range(CONSOLE_PIXELS, count), len(MAZE.squares))
    return WiringMap(
        dict(zip(pellets, channels, strict=True)),
        dict(zip(MAZE.squares, pixels, strict=True)),
        count,
    )


WIRED = shuffled_map()


def colours(frame):
    return {square: frame[3 * n : 3 * n + 3] for square, n in WIRED.pixels.items()}


def shows(frame, mode, position, pellet_colour):
    up = set(squares_in(position.pellets))
    marks = {position.wit, MAZE.cage, *end_squares(position)} if mode == "referee" else set()
    lit = {square for square, colour in frame.items() if any(colour)}
    plain = {square for square, colour in frame.items() if colour == pellet_colour}
    return lit == up | marks and plain == (up & PLAIN) - marks


@pytest.mark.parametrize("at_once", [1, 2, 5])
@pytest.mark.parametrize("mode", ["table", "referee"])
def test_a_press_darkens_its_own_pixel_and_no_other(tmp_path, mode, at_once):
    (tmp_path / "board.map").write_text(format_map(WIRED, MAZE))
    # With current to spare, one pixel going out makes no other brighter.
    settings = {"board.map": str(tmp_path / "board.map"), "lights.max_milliamps": 10000}
    with Simulation({"game.mode": mode, **settings}) as simulation:
        machine, frames = simulation.machine, []
        simulation.throw(12)
        simulation.wait(1.2)  # The opening tint passes.
        pellet_colour = colours(machine.frame)[MAZE.square(2, 1)]
        machine.observer = lambda: frames.append(colours(machine.frame))
        for step in range(0, len(ROUTE), at_once):
            frames.clear()
            # Straight from the port, since the simulated Pico would spread a batch over reports.
            channels = [WIRED.channels[square] for square in WALKED[step : step + at_once]]
            simulation.controller._receive(
                [Edge(n, True, simulation.clock.now()) for n in channels]
            )
            simulation.wait(0.1)
            assert frames
            for frame in frames:
                assert shows(frame, mode, POSITIONS[step + at_once], pellet_colour)

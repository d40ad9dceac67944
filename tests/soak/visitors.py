"""People at the machine: some play properly, some mash, and things break."""

from engine.whacky.maze import squares_in
from hal.ports import BUTTONS, PLAYER_BUTTONS
from pi_controller.games.registry import installed

MODES = tuple(installed().modes)
SENSOR_FAULTS = ("dead", "stuck", "chatter", "jam")
OTHER_FAULTS = ("coil", "unplug", "freeze", "display", "noise", "disk", "chain", "slow", "piezo")
JOYSTICK = {(0, -1): "up", (0, 1): "down", (-1, 0): "left", (1, 0): "right"}


def pellets_of(sim):
    return [sim.layout.maze.xy(square) for square in sim.layout.channels]


def mash(sim, chance, times):
    pellets = pellets_of(sim)
    for _ in range(times):
        kind, button = chance.random(), chance.choice((*BUTTONS, "roll", "roll"))
        if kind < 0.3 and pellets:
            sim.press(chance.choice(pellets))
        elif kind < 0.85:
            sim.tap(button)
        elif kind < 0.9:
            sim.hold(button)
            sim.wait(chance.uniform(0, 4))
            sim.release(button)
        elif kind < 0.905:
            sim.handles()
        else:
            sim.wait(chance.uniform(0, 3))


def random_fault(sim, chance):
    kind = chance.choice((*SENSOR_FAULTS, *OTHER_FAULTS, "button"))
    if kind in SENSOR_FAULTS:
        return kind, chance.choice(pellets_of(sim))
    return kind, chance.choice(BUTTONS) if kind == "button" else None


def play(sim, chance, most_acts):
    """Plays the game in hand towards its end, and says whether it got there."""
    for _ in range(most_acts):
        status = sim.controller.status()
        if status.stage == "over":
            return True
        if status.view.hint.key.startswith("menu"):
            sim.tap("undo")
        elif status.view.hint.key == "pull_handles":
            sim.handles()
            sim.wait(1)
        elif status.resetting or installed().modes[status.mode].demo:
            sim.tap("roll")
            sim.wait(1)
        else:
            ACTS.get(status.mode, _at_random)(sim, status, chance)
    return False


def _at_the_table(sim, status, chance):
    maze, lit = sim.layout.maze, status.view.pellets
    sim.tap("roll")
    sim.press(*[maze.xy(square) for square in squares_in(lit)][: chance.randint(1, 12)])
    if chance.random() < 0.05:
        sim.tap("caught")
    sim.wait(1)


def _refereed(sim, status, chance):
    report, maze = status.report, sim.layout.maze
    if report["computer"] or not report["steps"]:
        sim.wait(1)
        if sim.controller.accepts_roll():
            sim.tap("roll")
        return
    game, mover = report["game"], report["mover"]
    x, y = game["wit"] if mover == "wit" else game["monsters"][mover] or maze.xy(maze.cage)
    goals = status.pellets if mover == "wit" else [maze.square(*game["wit"])]

    def distance(step):
        return min(map(maze.distances(maze.square(*step)).get, goals))

    to_x, to_y = min(report["steps"], key=distance)
    across = to_x - x if abs(to_x - x) <= 1 else (x > to_x) - (x < to_x)
    sim.tap(JOYSTICK[across, to_y - y])


def _at_the_box(sim, status, chance):
    if status.view.hint.key in ("box_join", "box_too_few"):
        sim.tap(*chance.sample(PLAYER_BUTTONS, 3))
    elif status.mode == "moose" or status.view.hint.key == "box_ready":
        sim.tap("roll", chance.choice(PLAYER_BUTTONS))
    elif sim["bang.open"]:
        sim.tap(*chance.sample(PLAYER_BUTTONS, 6)[: 1 if chance.random() < 0.5 else 6])
    sim.wait(0.5)


def _at_random(sim, status, chance):
    """For a plug-in, whose rules nobody here knows."""
    mash(sim, chance, 1)


ACTS = {
    "table": _at_the_table,
    "referee": _refereed,
    "solo": _refereed,
    "moose": _at_the_box,
    "quickdraw": _at_the_box,
}

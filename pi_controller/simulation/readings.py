"""The keys that a simulation can be asked for. Devices are read, never the controller's intent."""

import math
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from engine.whacky.dice import MONSTERS
from hal.ports import PLAYER_BUTTONS
from hal.sim import Machine
from pi_controller.board.layout import FIRST_LAMP, Layout
from pi_controller.output.palette import COLOURS
from pi_controller.status import Status
from pi_controller.view import RING_PIXELS

CONTROLLER_KEYS = (
    *("mode", "faults", "hint", "bang.open", "bang.first"),
    *(f"game.{key}" for key in ("game", "winner", "lives", "pellets_left", "turn", "rolls_left")),
    *(f"game.{key}" for key in ("power_rolls", "saved_powers", "wit")),
    *(f"game.monsters.{colour}" for colour in MONSTERS),
    *(f"game.{key}" for key in ("winners", "rounds_played", "rounds", "narrator")),
    *(f"game.figures.{who}.{figure}" for who in PLAYER_BUTTONS for figure in ("bunny", "moose")),
)


def read_controller(status: Status) -> dict[str, Any]:
    report = {name: part for name, part in status.report.items() if name in ("game", "bang")}
    own = {"mode": status.mode, "faults": len(status.faults), "hint": status.view.hint.key}
    return own | {"bang.open": False, "bang.first": None} | dict(_dotted(report))


def _dotted(tree: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, value in tree.items():
        if isinstance(value, Mapping):
            yield from ((f"{name}.{key}", leaf) for key, leaf in _dotted(value))
        else:
            yield name, value


class Devices:
    """Reads the simulated hardware."""

    def __init__(self, machine: Machine, layout: Layout) -> None:
        self._machine, self._console = machine, layout.console
        self._pixels = {f"light.{layout.maze.label(at)}": n for at, n in layout.pixels.items()}
        if layout.console:
            self._pixels |= {f"lamp.{name}": n for n, name in enumerate(PLAYER_BUTTONS, FIRST_LAMP)}
        self._others: dict[str, Callable[[], object]] = {
            "dice.number": lambda: len(self._ring()),
            "dice.colour": lambda: next(map(_colour_name, self._ring()), None),
            "display": lambda: machine.text.strip(),
            "sound": lambda: machine.tune.name if machine.tune else None,
            "milliamps_peak": lambda: machine.milliamps_peak,
            "pellets_down": lambda: len(machine.pellets_down),
            "coil.on": lambda: machine.coil.on,
            "coil.pulses": lambda: machine.coil.pulses,
            "coil.longest_ms": lambda: machine.coil.longest_ms,
            "coil.total_ms": lambda: machine.coil.total_ms,
        }
        self.keys = (*self._others, *self._pixels)

    def read(self, key: str) -> Any:
        if key in self._pixels:
            return "on" if any(self._pixel(self._pixels[key])) else "off"
        return self._others[key]()

    def _pixel(self, place: int) -> bytes:
        return self._machine.frame[3 * place : 3 * place + 3]

    def _ring(self) -> list[bytes]:
        return list(filter(any, map(self._pixel, range(RING_PIXELS if self._console else 0))))


def _colour_name(pixel: bytes) -> str:
    """The palette's nearest colour, however dim the pixel is."""

    def likeness(colour: tuple[int, int, int]) -> float:
        return sum(a * b for a, b in zip(colour, pixel, strict=True)) / math.hypot(*colour)

    return max(COLOURS, key=lambda name: likeness(COLOURS[name]))

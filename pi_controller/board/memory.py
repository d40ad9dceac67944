"""The board's part of a saved game."""

from typing import Literal

from msgspec import Struct, field

from engine.whacky.maze import Square, SquareSet
from pi_controller.board.health import SensorFault
from pi_controller.board.surges import Surge


class Memory(Struct, frozen=True):
    """What the board must still know after a power cut. It is saved with the game."""

    rows: tuple[str, ...]
    down: SquareSet = 0
    held_over: SquareSet = 0
    unchecked: bool = False
    sensor_faults: dict[Square, SensorFault] = field(default={}, name="ailments")
    credits: dict[Square, int] = {}
    coil_failed: bool = False
    reset_due: bool = False
    surge: Surge | None = None
    failed_pulses: tuple[int, SquareSet] = (0, 0)
    pulses_in_vain: int = 0
    version: Literal[1] = 1

"""The Pi's supply and cooling, and the drivers of pixels and piezo, as they report a fault."""

from hal.ports import Listener, PartName, PartStatus
from hal.sim.computer import Computer, Driver
from hal.sim.pellets import Faults

_PROBLEMS: dict[PartName, str] = {
    "supply": "under-voltage",
    "cooling": "overheating",
    "pixels": "their driver has stopped",
    "piezo": "its pin cannot be driven",
}


class SimulatedVitals(Driver):
    """A fault ends as soon as it is mended, where a real Pi takes a while."""

    def __init__(self, computer: Computer, faults: Faults) -> None:
        super().__init__(computer)
        self._faults = faults
        self._failing: set[PartName] = set()

    def start(self, listener: Listener) -> None:
        super().start(listener)
        self.check()

    def check(self) -> None:
        for part, problem in _PROBLEMS.items():
            if self._listener and ((part, None) in self._faults) != (part in self._failing):
                self._failing ^= {part}
                self._tell([PartStatus(part, problem if part in self._failing else None)])

"""Tells the listener when a part fails or recovers, and not at every retry."""

from hal.ports import Listener, PartName, PartStatus


class StatusReporter:
    def __init__(self, part: PartName) -> None:
        self.listener: Listener | None = None
        self._last = PartStatus(part, None)

    def report(self, problem: str | None) -> None:
        if self.listener and problem != self._last.problem:
            self._last = self._last._replace(problem=problem)
            self.listener([self._last])

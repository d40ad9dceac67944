import pytest
from gpiozero import Device

from hal.pi.real_clock import RealClock
from tests.rig.running import PATIENCE


class Host:
    """A real loop that starts parts, and keeps what they say."""

    def __init__(self, clock):
        self.clock = clock
        self.events = []
        self.parts = []

    def start(self, part):
        self.parts.append(part)
        part.start(self.events.extend)
        return part

    def wait_for(self, condition):
        assert self.clock.wait_for(condition, PATIENCE), f"only this came: {self.events}"

    def next_events(self, count=1):
        self.wait_for(lambda: len(self.events) >= count)
        taken, self.events[:] = self.events[:count], self.events[count:]
        return taken


@pytest.fixture
def host(monkeypatch):
    monkeypatch.setattr(Device, "pin_factory", None)
    with RealClock() as clock:
        host = Host(clock)
        yield host
        for part in host.parts:
            part.close()

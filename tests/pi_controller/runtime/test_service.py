from hal.sim import VirtualClock
from pi_controller.runtime import service


def test_the_watchdog_is_fed_four_times_in_its_timeout_while_the_clock_runs(monkeypatch):
    said, clock = [], VirtualClock()
    monkeypatch.setattr(service, "notify", said.append)
    monkeypatch.setenv("WATCHDOG_USEC", "8000000")
    service.feed_watchdog(clock)
    clock.run_for(7.9)
    assert said == ["WATCHDOG=1"] * 4

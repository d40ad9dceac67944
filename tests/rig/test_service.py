"""`whacky run` as systemd sees it."""

import re
import socket
import subprocess
from contextlib import closing
from http.client import HTTPConnection

import pytest

from tests.rig.running import PATIENCE, WHACKY

BOX = "[board]\nfitted = false"


@pytest.fixture
def systemd(tmp_path_factory):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind(str(tmp_path_factory.mktemp("systemd") / "notify"))
        listener.settimeout(PATIENCE)
        yield listener


def test_the_service_gets_ready_feeds_the_watchdog_and_keeps_the_hardware(prepare, systemd):
    run = prepare(BOX, hardware="simulated")
    run.start(environment={"NOTIFY_SOCKET": systemd.getsockname(), "WATCHDOG_USEC": "200000"})
    assert [systemd.recv(99) for _ in range(4)] == [b"READY=1", *[b"WATCHDOG=1"] * 3]

    second = subprocess.run([*WHACKY, "run", "--config", run.config], capture_output=True)
    assert second.returncode == 1
    assert b'holds the hardware. Stop it with "sudo systemctl stop whacky"' in second.stderr
    assert run.stop() == 0


def test_the_game_goes_on_while_its_web_port_is_taken_and_the_pages_come_later(prepare):
    with socket.create_server(("127.0.0.1", 0)) as other:
        port = other.getsockname()[1]
        run = prepare('[board]\nsensors = "none"', web=f"port = {port}")
        run.start()
        run.wait_for(lambda: "E41" in run.log)
        run.throw()
    run.wait_for(lambda: f"http://127.0.0.1:{port}" in run.log)
    with closing(HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as browser:
        browser.request("GET", "/")
        assert browser.getresponse().status == 200
    assert run.stop() == 0
    assert "Traceback" not in run.log


def test_broken_settings_at_boot_give_way_to_the_last_good_ones(prepare):
    run = prepare(BOX)
    run.start("--last-good", "data")
    assert run.stop() == 0
    run.config.write_text("[coil]\npulse_ms = 900\n")
    run.start("--last-good", "data")
    assert re.search(r"E40.*whacky\.toml:2: coil\.pulse_ms is 900", run.log)


def test_a_crash_darkens_the_strip_and_exits_non_zero(prepare, monkeypatch):
    sabotage = "from pi_controller.core.console import Console; Console.edge = None; "
    monkeypatch.setattr("tests.rig.running.WHACKY", [*WHACKY[:2], sabotage + WHACKY[2]])
    run = prepare(BOX)
    run.start()
    run.wait_for(lambda: run.strip.lit)
    run.tap("red")
    assert run.process.wait(PATIENCE) == 1
    assert "TypeError" in run.log
    assert run.strip.lit == set()

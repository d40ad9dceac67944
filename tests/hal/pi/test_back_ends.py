"""The strip's process on each Pi, through Blinka's own code, down to the devices.

Every Pi here has a revision that the libraries do not know.
"""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from hal.pi import computer
from hal.pi.pixels import NeoPixels
from hal.ports import PartStatus
from tests.rig.taps import colours_on_spi

PI_3, PI_4, PI_5, ZERO_2 = "3 Model B Plus", "4 Model B", "5 Model B", "Zero 2 W"
FRAME, ON_THE_WIRE = bytes([1, 2, 3, 4, 5, 6]), "020103050406"


@pytest.fixture
def pose(tmp_path, monkeypatch):
    def pose(model, **habits):
        usual = {"chips": {"gpiochip0": "pinctrl-bcm2835"}, "held_by_spi": [], "refusal": 0}
        (tmp_path / "pi").write_text(json.dumps(usual | {"ws2811_status": None} | habits))
        (tmp_path / "model").write_text(f"Raspberry Pi {model} Rev 1.9\0")

    monkeypatch.setattr(computer, "_MODEL", tmp_path / "model")
    monkeypatch.setenv("POSED_PI", str(tmp_path / "pi"))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).with_name("back_ends")), os.pathsep)
    return pose


@pytest.fixture
def calls(tmp_path):
    (tmp_path / "calls").touch()
    return lambda: (tmp_path / "calls").read_text().split("\n")[:-1]


def show_and_close(host, calls, pin, frame=FRAME):
    pixels = host.start(NeoPixels(host.clock, pin, len(frame) // 3, "GRB", 10000))
    pixels.show(frame)
    host.wait_for(lambda: any(call.startswith(("SPI", "GPIO")) for call in calls()) or host.events)
    pixels.close()
    assert host.events == []
    assert pixels._process.wait(30) == 0


@pytest.mark.parametrize(("model", "held_by_spi"), [(PI_3, [10]), (PI_4, []), (ZERO_2, [10])])
def test_before_the_pi_5_frames_go_over_spi_and_no_pin_is_claimed(
    host, pose, calls, model, held_by_spi
):
    pose(model, held_by_spi=held_by_spi)
    show_and_close(host, calls, 10)
    names, values = zip(*(call.split() for call in calls()), strict=True)
    assert (set(names[2:]), calls()[0], names[1]) == ({"SPI"}, "mode 0", "hertz")
    shown = [colours_on_spi(bytes.fromhex(each), int(values[1])).hex() for each in values[2:]]
    assert (shown[0], shown[-1]) == (ON_THE_WIRE, "00" * 6)


def test_the_longest_chain_that_the_settings_allow_fits_one_transfer(host, pose, calls):
    pose(PI_3)
    show_and_close(host, calls, 10, bytes([7]) * 3 * 339)
    assert colours_on_spi(bytes.fromhex(calls()[2][4:]), 3_050_000) == bytes([7]) * 3 * 339


@pytest.mark.parametrize("number", [0, 4, 15])
def test_a_pi_5_shows_a_frame_and_is_dark_before_the_pin_is_let_go(host, pose, calls, number):
    header = f"gpiochip{number}"
    pose(PI_5, chips={"gpiochip0": "gpio-brcmstb@107d508500"} | {header: "pinctrl-rp1"})
    show_and_close(host, calls, 10)
    assert calls()[:2] == [f"claimed 10 of /dev/{header}", f"GPIO10 {ON_THE_WIRE}"]
    assert calls()[-2:] == ["GPIO10 000000000000", "released"]


@pytest.mark.parametrize(("model", "pin"), [(PI_3, 21), (PI_4, 18)])
def test_another_pin_works_through_rpi_ws281x(host, pose, calls, model, pin):
    pose(model, ws2811_status=0)
    show_and_close(host, calls, pin)
    assert calls()[1] == f"GPIO{pin} {ON_THE_WIRE}"
    assert calls()[-2:] == [f"GPIO{pin} 000000000000", "released"]


@pytest.mark.parametrize(
    ("model", "pin", "habits", "problem"),
    [
        (PI_3, 10, {"refusal": errno.ENOENT}, "/dev/spidev0.0 is missing: "),
        (PI_4, 10, {"refusal": errno.EACCES}, "may not open /dev/spidev0.0: join the group spi"),
        (PI_5, 10, {"refusal": errno.ENOENT}, "/dev/pio0 is missing: "),
        (PI_5, 10, {"held_by_spi": [10]}, "GPIO10 is busy"),
        (PI_4, 21, {}, 'need the extra "whacky[ws281x]"'),
        (PI_4, 21, {"ws2811_status": 0, "refusal": errno.EPERM}, "/dev/mem: run as root"),
        (PI_4, 21, {"ws2811_status": -3}, "code -3 (Hardware revision is not supported)"),
        (PI_4, 4, {}, "GPIO4 cannot drive pixels"),
    ],
)
def test_a_start_that_fails_gives_the_real_cause(host, pose, model, pin, habits, problem):
    pose(model, **habits)
    host.start(NeoPixels(host.clock, pin, 2, "GRB", 2000))
    assert problem in host.next_events()[0].problem


def test_a_chain_too_long_for_the_kernel_s_buffer_names_the_setting(host, pose):
    pose(PI_4)
    host.start(NeoPixels(host.clock, 10, 342, "GRB", 2000))
    assert "add spidev.bufsiz=" in host.next_events()[0].problem


def test_a_missing_device_is_reported_once_and_used_when_it_comes(host, pose, calls, capfd):
    pose(PI_3, refusal=errno.ENOENT)
    host.start(NeoPixels(host.clock, 10, 2, "GRB", 2000))
    host.wait_for(lambda: calls().count("refused") >= 2)
    pose(PI_3)
    missing, back = host.next_events(2)
    assert ("is missing" in missing.problem, back) == (True, PartStatus("pixels", None))
    assert tuple(capfd.readouterr()) == ("", "")


def test_the_display_does_not_need_the_libraries_to_know_the_board(pose):
    pose(PI_5)
    script = """
from hal.pi.display import SegmentDisplay, MockBus
print(SegmentDisplay(None, 0x70, MockBus)._write("12"))
from adafruit_blinka.agnostic import board_id, chip_id
print(chip_id, board_id)
"""
    said = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert said.splitlines() == ["None", "BCM2XXX None"]

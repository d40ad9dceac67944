"""The real NeoPixel class in its own process."""

import os
import signal

import pytest

from hal.pi import pixels as pixels_module
from hal.pi.pixels import NeoPixels
from hal.ports import PartStatus
from tests.rig.taps import Strip, tapping

RED = bytes([9, 0, 0]) * 2
BLUE = bytes([0, 0, 9]) * 2


@pytest.fixture
def strip(tmp_path, monkeypatch):
    for name, value in tapping(tmp_path).items():
        monkeypatch.setenv(name, value)
    return Strip(tmp_path)


@pytest.fixture
def pixels(host, strip):
    pixels = host.start(NeoPixels(host.clock, None, 2, "GRB", 2000))
    pixels.show(RED)
    host.wait_for(lambda: strip.frame == RED)
    return pixels


def test_the_bytes_on_the_wire_follow_the_pixels_order(host, strip):
    host.start(NeoPixels(host.clock, None, 2, "BRG", 2000)).show(bytes([1, 2, 3, 4, 5, 6]))
    host.wait_for(strip.read)
    assert strip.read()[0] == bytes([3, 1, 2, 6, 4, 5])


def test_nothing_is_known_of_the_strip_until_it_has_taken_a_frame(host, strip):
    pixels = host.start(NeoPixels(host.clock, None, 2, "GRB", 2000))
    assert not pixels.has_shown
    host.wait_for(lambda: pixels.has_shown)
    assert strip.read()


def test_the_newest_frame_wins_while_the_strip_is_busy(host, strip, pixels, tmp_path):
    (tmp_path / "strip-trouble").write_text("hang")
    for level in range(1, 200):
        pixels.show(bytes([level]) * 6)
    (tmp_path / "strip-trouble").unlink()
    host.wait_for(lambda: strip.frame == bytes([199]) * 6)
    assert len(set(strip.read())) <= 3


@pytest.mark.parametrize(
    ("trouble", "problem"),
    [
        ("error", "ws2811_init failed with code -13"),
        ("crash", "the pixels' library crashed"),
    ],
)
def test_a_library_that_fails_is_reported_and_restarted(
    host, strip, pixels, tmp_path, trouble, problem
):
    (tmp_path / "strip-trouble").write_text(trouble)
    pixels.show(BLUE)
    assert host.next_events() == [PartStatus("pixels", problem)]
    (tmp_path / "strip-trouble").unlink()
    assert host.next_events() == [PartStatus("pixels", None)]
    assert strip.frame == BLUE


def test_a_library_that_hangs_is_ended(host, strip, tmp_path, monkeypatch):
    monkeypatch.setattr(pixels_module, "_PATIENCE_SECONDS", 0.1)
    pixels = host.start(NeoPixels(host.clock, None, 2, "GRB", 2000))
    host.wait_for(strip.read)
    (tmp_path / "strip-trouble").write_text("hang")
    pixels.show(BLUE)
    assert host.next_events() == [PartStatus("pixels", "the pixels' library hung")]
    assert pixels._process.wait(30) == -signal.SIGKILL


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGABRT])
def test_the_strip_s_process_outlives_a_signal_to_the_whole_service(
    host, strip, pixels, tmp_path, number
):
    os.kill(int((tmp_path / "strip-pid").read_text()), number)
    pixels.show(BLUE)
    host.wait_for(lambda: strip.frame == BLUE)
    assert host.events == []


def test_a_still_frame_is_sent_again_for_pixels_that_lost_their_supply(host, strip, pixels):
    host.wait_for(lambda: len(strip.read()) > 1)
    assert strip.frame == RED


def test_a_board_py_in_the_working_folder_does_no_harm(host, strip, tmp_path, monkeypatch):
    (tmp_path / "board.py").write_text("raise RuntimeError('the wrong board')")
    monkeypatch.chdir(tmp_path)
    host.start(NeoPixels(host.clock, None, 2, "GRB", 2000)).show(RED)
    host.wait_for(lambda: strip.frame or host.events)
    assert strip.frame == RED

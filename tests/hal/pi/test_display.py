"""The real Seg14x4 class, on a model of its chip."""

import threading

from hal.pi import display
from hal.pi.display import SegmentDisplay
from hal.ports import PartStatus
from tests.rig.taps import Ht16k33


def test_the_display_s_memory_holds_the_segments_of_each_place(host):
    chip = Ht16k33(0x72)
    host.start(SegmentDisplay(host.clock, 0x72, lambda: chip)).show("1.7")
    host.wait_for(lambda: chip.text == "  1.7")
    assert chip._memory == bytes([0, 0, 0, 0, 0b110, 0x40, 0b111, 0]) + bytes(8)


def test_a_display_that_lost_power_for_a_moment_is_woken_again(host):
    chip = Ht16k33()
    host.start(SegmentDisplay(host.clock, 0x70, lambda: chip)).show("12")
    host.wait_for(lambda: chip.text == "  12")
    chip.plug()
    host.wait_for(lambda: chip.text == "  12")
    assert host.events == []


def test_a_stalled_bus_does_not_hold_the_loop_and_the_newest_text_wins(host):
    chip, free = Ht16k33(), threading.Event()
    display = host.start(SegmentDisplay(host.clock, 0x70, lambda: free.wait() and chip))
    for number in range(5):
        display.show(str(number))
        host.clock.run_for(0.001)
    free.set()
    host.wait_for(lambda: chip.text == "   4")


def test_the_wrong_address_is_named(host):
    host.start(SegmentDisplay(host.clock, 0x71, Ht16k33))
    assert host.next_events() == [PartStatus("display", "No I2C device at address: 0x71")]


def test_i2c_that_is_switched_off_gives_the_line_to_add(host, monkeypatch, tmp_path):
    monkeypatch.setattr(display, "I2C", display.I2C._replace(path=str(tmp_path / "i2c-1")))
    host.start(SegmentDisplay(host.clock, 0x70))
    assert "dtparam=i2c_arm=on" in host.next_events()[0].problem

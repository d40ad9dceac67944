import os
from pathlib import Path

import pytest

from hal.pi import overlays
from hal.pi.boot_config import BootConfig, needs


def taken(text, generation=4, pixels_pin=10):
    config = BootConfig(Path("config.txt"), f"Raspberry Pi {generation}", text)
    found = overlays.taken_pins(config, list(needs(generation, pixels_pin, True)))
    return {pin for _line, pins in found for pin in pins}


@pytest.mark.parametrize(
    ("text", "pins"),
    [
        ("dtoverlay=vc4-kms-v3d\ndtparam=spi=on,i2c=on,audio=on", set()),
        ("dtoverlay=gpio-ir", {18}),
        ("dtoverlay=gpio-ir:gpio_pin=23", {23}),
        ("dtoverlay=gpio-ir\ndtparam=gpio_pin=23", {23}),
        ("dtoverlay=gpio-ir\ndtoverlay=\ndtparam=gpio_pin=23", {18}),
        ("dtoverlay=gpio-ir,gpio_pin=two", set()),
        ("[pi5]\ndtoverlay=gpio-ir", set()),
        ("dtoverlay=ads7846,penirq=25,speed=5", {9, 10, 11, 25}),
        ("dtoverlay=audremap", {12, 13}),
        ("dtoverlay=audremap,pins_18_19", {18, 19}),
        ("dtoverlay=uart3,ctsrts=off", {4, 5}),
        ("dtoverlay=uart3,ctsrts", {4, 5, 6, 7}),
        ("dtoverlay=hifiberry-digi-pro", {5, 6, 18, 19, 20, 21}),
        ("dtoverlay=home-made,led_gpio=22,gpio_pull=2", {22}),
        ("dtparam=i2s=on", {18, 19, 20, 21}),
        ("enable_uart=1", {14, 15}),
        ("enable_uart=0", set()),
    ],
)
def test_a_line_takes_its_default_pins_or_those_that_it_names(text, pins):
    assert taken(text) == pins


def test_an_endless_number_is_no_pin():
    assert taken(f"dtoverlay=gpio-ir,gpio_pin={'9' * 5000}") == set()
    assert taken(f"dtoverlay=audremap,pins_18_{'9' * 5000}") == {12, 13}


def test_includes_that_go_in_circles_or_name_a_pipe_come_to_an_end(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for name, following in ("config.txt", "a"), ("a", "b"), ("b", "c"), ("c", "d"):
        lines = ["include pipe", f"include {name}", f"dtoverlay={name}"]
        (tmp_path / name).write_text("\n".join(lines + [f"include {following}"] * 500))
    config = BootConfig(tmp_path / "config.txt", "Raspberry Pi 4")
    assert [overlay.name for overlay in config.overlays] == ["config.txt", "a", "b", "c"]


def test_spi_is_in_the_way_only_where_the_pixels_do_not_use_it():
    assert taken("dtoverlay=spi0-1cs") == {8}
    assert taken("dtoverlay=spi0-1cs", generation=5) == {8, 9, 10, 11}
    assert taken("dtparam=spi=on", pixels_pin=21) == {7, 8, 9, 10, 11}


def test_every_name_in_the_table_takes_pins_of_the_header():
    rows = (line for line in overlays._TABLE.read_text().splitlines() if line[:1] not in ("", "#"))
    for name in (name for row in rows for name in row.partition(":")[2].split()):
        assert set() < overlays._pins(name, {}) <= set(range(28)), name


def test_the_boards_own_led_is_not_blamed_on_the_overlay_above_it():
    text = "dtoverlay=vc4-kms-v3d\ndtparam=act_led_gpio=26"
    found = overlays.taken_pins(BootConfig(Path("config.txt"), "Raspberry Pi 4", text), [])
    assert [(line.text, pins) for line, pins in found] == [("dtparam=act_led_gpio=26", {26})]

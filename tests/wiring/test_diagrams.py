import re
import shutil
from html import unescape

import pytest
import yaml

from hal import chain, coil_driver
from pi_controller.settings import Settings, with_setting
from pi_controller.tools.wiring.pins import pi_pins, pico_pins
from wiring import draw

GUIDE = sorted(draw.FOLDER.glob("*.md"))


def picture(name):
    return unescape((draw.FOLDER / "pictures" / f"{name}.svg").read_text("utf-8"))


def test_the_committed_tables_and_diagrams_are_up_to_date():
    assert draw.stale() == [], 'run "make diagrams"'


def test_moving_a_pico_pin_makes_its_tables_and_pictures_stale(monkeypatch):
    monkeypatch.setitem(chain.PICO_PINS, "coil", 14)
    expected = {"tables/full-wooden.md", "harnesses/solenoid.yml", "pictures/solenoid-driver.svg"}
    assert set(draw.stale()) == expected | {"pictures/solenoid.svg"}


def test_moving_a_pi_pin_makes_its_tables_and_pictures_stale(monkeypatch):
    monkeypatch.setattr(draw, "Settings", lambda: with_setting(Settings(), "pins.roll", 21))
    assert {"tables/full-wooden.md", "pictures/console-controls.svg"} <= set(draw.stale())


def test_drawing_afresh_leaves_nothing_stale_and_nothing_committed_is_left_over(tool, tmp_path):
    tool("dot")
    draw.write(tmp_path)
    assert draw.stale(tmp_path) == []
    for folder in ("tables", "harnesses", "pictures"):
        names = [{p.name for p in (root / folder).iterdir()} for root in (tmp_path, draw.FOLDER)]
        assert names[0] == names[1]


def test_a_picture_laid_out_by_another_graphviz_is_not_stale(tmp_path):
    shutil.copytree(draw.FOLDER, tmp_path, dirs_exist_ok=True)
    path = tmp_path / "pictures" / "board.svg"
    path.write_text(path.read_text("utf-8").replace('x="', 'x="1'), "utf-8")
    assert draw.stale(tmp_path) == []


def test_the_pictures_show_every_pin_of_the_code():
    shown = "".join(map(picture, ("console-controls", "console-pixels", "board", "solenoid")))
    pins = [*pi_pins(Settings()).values(), *pico_pins(Settings()).values()]
    assert [pin for pin in pins if str(pin) not in shown] == []


def test_no_lead_has_two_wires_of_one_colour():
    for harness in draw.FOLDER.glob("harnesses/*.yml"):
        for name, cable in yaml.safe_load(harness.read_text("utf-8"))["cables"].items():
            assert len(set(cable["colors"])) == len(cable["colors"]), name


def test_the_schematic_and_the_simulation_have_the_same_parts():
    circuit = (draw.FOLDER / "solenoid.cir").read_text("utf-8")
    for reference in coil_driver.OHMS | coil_driver.FARADS | coil_driver.TYPES:
        assert re.search(rf"\b[XMR]?{reference}\b", circuit)
        assert f">{reference}<" in picture("solenoid-driver")
        assert coil_driver.value(reference) in picture("solenoid-driver")


@pytest.mark.parametrize("page", GUIDE, ids=lambda page: page.name)
def test_the_guide_leaves_pin_numbers_to_the_generated_files(page):
    assert re.findall(r"\bGP(?:IO)? ?\d+", page.read_text("utf-8")) == []


def test_the_guide_shows_every_picture_and_table():
    text = "".join(page.read_text("utf-8") for page in GUIDE)
    linked = set(re.findall(r"\]\(((?:pictures|tables)/[^)]+)\)", text))
    files = [*draw.FOLDER.glob("pictures/*"), *draw.FOLDER.glob("tables/*")]
    assert linked == {file.relative_to(draw.FOLDER).as_posix() for file in files}

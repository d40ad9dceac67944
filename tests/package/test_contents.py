from zipfile import ZipFile

import pytest

from tests.package.installing import run

PACKAGES = ("engine", "firmware", "hal", "pi_controller")


@pytest.fixture(scope="module")
def shipped(wheel):
    with ZipFile(wheel) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize(
    "name",
    [
        "engine/whacky/mazes/reference.maze",
        "engine/moose/forest.deck",
        "pi_controller/web/static/sim.html",
        "pi_controller/words/zh-Hant.toml",
        "firmware/main.py",
        "hal/pi/overlays.txt",
        *(f"{package}/py.typed" for package in PACKAGES),
    ],
)
def test_the_wheel_has(shipped, name):
    assert name in shipped


def test_every_file_of_the_packages_ships(shipped, repository):
    assert set(run("git", "ls-files", *PACKAGES, cwd=repository).splitlines()) <= shipped.keys()


def test_the_unit_files_ship(shipped, repository):
    units = [path for path in (repository / "systemd").iterdir() if path.suffix != ".py"]
    assert "whacky.service" in [unit.name for unit in units]
    for unit in units:
        assert shipped.get(f"pi_controller/systemd/{unit.name}") == unit.read_bytes(), unit.name


def test_the_wheel_claims_no_other_top_level_name(shipped):
    names = {name.split("/")[0] for name in shipped if ".dist-info/" not in name}
    assert names == set(PACKAGES)

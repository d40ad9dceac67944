from pathlib import Path

import pytest

from hal.pi.header import header_chip
from tests.hal.pi.chips import answer_for_chips, lay_chips

BRCMSTB = "gpio-brcmstb@107d508500"


@pytest.fixture(autouse=True)
def kernel(monkeypatch):
    answer_for_chips(monkeypatch)


def forbid(monkeypatch, *names):
    real = Path.open

    def refusing(path, *arguments, **options):
        if path.name in names:
            raise PermissionError(13, "Permission denied")
        return real(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", refusing)


@pytest.mark.parametrize(
    ("labels", "number"),
    [
        ({0: "pinctrl-bcm2835", 1: "raspberrypi-exp-gpio"}, 0),
        ({0: "raspberrypi-exp-gpio", 1: "pinctrl-bcm2711"}, 1),
        ({0: "pinctrl-rp1", 10: BRCMSTB}, 0),
        ({0: BRCMSTB, 4: "pinctrl-rp1"}, 4),
        ({0: "", 11: BRCMSTB, 15: "pinctrl-rp1"}, 15),
    ],
)
def test_the_header_is_found_whatever_its_number(tmp_path, labels, number):
    lay_chips(tmp_path, labels)
    assert header_chip(tmp_path) == (number, tmp_path / f"gpiochip{number}", labels[number])


def test_the_chip_itself_is_preferred_to_a_link(tmp_path):
    lay_chips(tmp_path, {15: "pinctrl-rp1"})
    (tmp_path / "gpiochip4").symlink_to("gpiochip15")
    assert header_chip(tmp_path).number == 15


def test_a_computer_with_no_chip_says_so(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"there is no .*/gpiochip\*"):
        header_chip(tmp_path)


def test_chips_that_are_not_the_header_are_listed(tmp_path):
    lay_chips(tmp_path, {0: "ftdi-cbus", 1: ""})
    with pytest.raises(FileNotFoundError, match="gpiochip0 is ftdi-cbus, gpiochip1: No such dev"):
        header_chip(tmp_path)


def test_a_forbidden_chip_matters_only_if_the_header_is_not_found(tmp_path, monkeypatch):
    lay_chips(tmp_path, {0: BRCMSTB, 4: "pinctrl-rp1"})
    forbid(monkeypatch, "gpiochip0")
    assert header_chip(tmp_path).number == 4
    forbid(monkeypatch, "gpiochip4")
    with pytest.raises(PermissionError, match=r"may not open .*gpiochip0: join the group gpio"):
        header_chip(tmp_path)

import pytest

from tests.pi.card import CACHE, make_card
from tests.pi.emulated import Pi


@pytest.fixture(scope="session")
def pi(tmp_path_factory):
    """One Pi for all the tests, just switched on for the first."""
    if not (CACHE / "wheels.made").exists():
        pytest.fail('There is no Debian root yet: run "make test-pi".')
    folder = tmp_path_factory.mktemp("pi")
    make_card(folder)
    booted = Pi(folder)
    try:
        booted.power_on()
        booted.wait_until("systemctl is-active --quiet whacky")
        yield booted
    finally:
        booted.pull_the_plug()
        (folder / "card.img").unlink()

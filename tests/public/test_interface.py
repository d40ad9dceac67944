"""A program written for one release works in every later one. The lists here never change."""

from pathlib import Path

from tests.public.interface import interface

RELEASES = sorted(Path(__file__).parent.glob("*.txt"))


def test_nothing_that_was_released_has_gone():
    released = {line for path in RELEASES for line in path.read_text("utf-8").splitlines()}
    assert "whacky sim --script" in released
    assert sorted(released - set(interface())) == []

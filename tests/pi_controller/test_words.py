import re
from pathlib import Path
from string import Formatter

import pytest

import pi_controller
from pi_controller import words
from pi_controller.faults import CODES
from pi_controller.output.tunes import TUNES

ENGLISH = words.own_words("en")
SOURCE = "".join(path.read_text() for path in Path(pi_controller.__file__).parent.rglob("*.py"))


def blanks(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


@pytest.mark.parametrize("language", words.languages())
def test_language_has_every_word_with_the_same_blanks(language):
    own = words.own_words(language)
    assert own.keys() == ENGLISH.keys()
    assert [key for key in own if blanks(own[key]) != blanks(ENGLISH[key])] == []


def test_every_hint_and_fault_in_the_code_has_words():
    hints = re.findall(r'(?:\bhint\(|refused\(\w+, )"(\w+)"', SOURCE)
    wanted = {f"hint.{key}" for key in hints}
    wanted |= {f"{section}.{kind}" for section in ("fault", "cure") for kind in CODES}
    assert len(hints) > 50
    assert wanted - ENGLISH.keys() == set()


def test_every_cue_in_the_code_has_a_tune():
    cues = set(re.findall(r'(?:Cue|sound)\("(\w+)"', SOURCE))
    assert len(cues) > 20
    assert cues - TUNES.keys() == set()

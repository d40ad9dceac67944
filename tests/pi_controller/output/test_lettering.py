import math

from pi_controller.output.lettering import lettering


def pages(text, codes=(), count=4):
    age, shown = 0.0, []
    for _ in range(count):
        page, lasts = lettering(text, codes, age)
        shown.append(page)
        age += lasts
    return shown


def test_short_text_stands_still():
    assert lettering("1.234", (), 99) == ("1.234", math.inf)


def test_short_words_take_turns_with_the_fault_codes():
    assert pages("WIT ROLL", ("E01",), 3000) == ["WIT", "ROLL", "E01"] * 1000


def test_long_word_scrolls():
    assert pages("ORANGE") == ["ORAN", "RANG", "ANGE", "NGE "]

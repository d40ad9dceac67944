from xml.etree import ElementTree

import pytest

from engine.moose.deck import load_deck
from engine.moose.game import COLOURS
from engine.moose.poses import ANIMALS
from pi_controller.games.box.art.moose import card_svg, figure_svg, pose_svg


def test_no_two_drawings_are_alike_and_none_needs_a_font_or_a_style():
    cards = {*map(str, load_deck()), "back", "left:moose.*.*:-1234567890", "x2:moose.wide.up:+0"}
    poses = ["bush", "left moose.wide.up", "right moose.wide.up", "moose.wide.up moose.wide.up"]
    drawings = [
        *map(card_svg, cards),
        *map(pose_svg, [*poses, poses[-1] + " tongue"]),
        *(figure_svg(colour, animal) for colour in COLOURS for animal in ANIMALS),
    ]
    assert len(set(drawings)) == len(drawings)
    elements = [each for drawing in drawings for each in ElementTree.fromstring(drawing).iter()]
    assert {each.tag.split("}")[1] for each in elements} == {"svg", "g", "path", "ellipse"}
    assert not any("style" in each.attrib for each in elements)


def test_an_ear_with_an_antler_is_drawn_as_a_bush():
    assert pose_svg("moose.wide.up bunny.floppy.top") == pose_svg("bush")


@pytest.mark.parametrize(
    ("draw", "name"),
    [
        (card_svg, [""]),
        (card_svg, ["left:<b>:+1"]),
        (pose_svg, ["left moose.*.up"]),
        (figure_svg, ["pink", "bunny"]),
        (figure_svg, ["red", "bear"]),
    ],
)
def test_an_unknown_name_is_refused(draw, name):
    with pytest.raises(ValueError, match=r"unknown|is not a"):
        draw(*name)

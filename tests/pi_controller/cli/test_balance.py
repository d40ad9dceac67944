import pytest

from engine.whacky.balance import Result
from engine.whacky.balance_report import report
from engine.whacky.maze import load_maze
from engine.whacky.position import Position
from pi_controller.cli import main

STARTER = load_maze("starter")


def said(wins, losses, catch="pass", trapped=False):
    won = Result("wit", 40, 200, 0, (), False)
    lost = Result("monsters", 40, 200, 1 << STARTER.square(1, 1), (STARTER.square(5, 6),), trapped)
    results = {("normal", "normal"): [won] * wins + [lost] * losses}
    return "\n".join(report(Position.opening(STARTER, catch), results))


def test_it_plays_with_the_settings_dice_and_shows_progress_apart_from_the_report(tmp_path, capsys):
    (tmp_path / "hall.maze").write_text("#########\n#CM_S...#\n#########\n")
    (tmp_path / "slow.toml").write_text('[game]\ncatch = "land"\n[dice]\nwit = [1]\nnumber = [8]\n')
    words = ["balance", str(tmp_path / "hall.maze"), "--config", str(tmp_path / "slow.toml")]
    assert main([*words, "--games", "4", "--wit", "easy"]) == 0
    out, err = capsys.readouterr()
    assert out.splitlines()[0] == 'hall: 3 pellets, 0 yellow, catch "land", games a pairing: 4'
    assert [line.split() for line in out.splitlines()[3:6]] == [
        ["easy", level, "100%", "51%", "to", "100%", "4", "0.2"]
        for level in ("easy", "normal", "hard")
    ]
    assert err == " 25%  3/12 games\n 50%  6/12 games\n 75%  9/12 games\n100%  12/12 games\n"


def test_a_terminal_gets_a_bar(capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    assert main(["balance", "first-evening", "--games", "1"]) == 0
    assert "\r  0%|" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("wins", "losses", "verdict"),
    [
        (10, 90, "favours the monsters"),
        (90, 10, "favours Wit"),
        (55, 45, "neither side"),
        (2, 0, "neither side"),
    ],
)
def test_a_side_is_called_favoured_only_on_enough_games(wins, losses, verdict):
    assert verdict in said(wins, losses)


def test_the_advice_names_squares_and_fits_the_case():
    assert "caught most at 5,6" in said(0, 20)
    assert "left most at 1,1" in said(0, 20)
    assert "game.catch" in said(0, 20)
    assert "game.catch" not in said(0, 20, "land")
    assert "50% of games end with Wit trapped" in said(5, 5, trapped=True)
    assert "trapped" not in said(5, 5)


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["startr"], 2, "starter"),
        (["starter", "--games", "0"], 1, "--games must be 1 to 10000, not 0"),
        (["starter", "--games", "10001"], 1, "--games must be 1 to 10000"),
    ],
)
def test_bad_input_is_refused_before_any_game(words, status, message, capsys):
    assert main(["balance", *words]) == status
    assert message in capsys.readouterr().err

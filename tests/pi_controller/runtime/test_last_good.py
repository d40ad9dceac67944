import zipfile

import pytest

from engine.text import InputError
from pi_controller.board.layout import load_layout
from pi_controller.cli import main
from pi_controller.runtime.last_good import load_or_fall_back
from pi_controller.settings import Settings
from pi_controller.store import data_folder

MAZE = "#######\n#._M_.#\n#.#C#.#\n#_###_#\n#..S.o#\n#######\n"


@pytest.fixture
def home(tmp_path):
    (tmp_path / "迷宮.maze").write_text(MAZE)
    text = '[board]\nmaze = "迷宮.maze"\n[web]\npin = "4711"\n[system]\ndata = "data"\n'
    (tmp_path / "whacky.toml").write_text(text, encoding="utf-8")
    return tmp_path


def boot(home):
    return load_or_fall_back(home / "whacky.toml", home / "kept")


@pytest.mark.parametrize("name", ["whacky.toml", "迷宮.maze"])
@pytest.mark.parametrize("damage", [b"\xff\xfe[ no", None], ids=["garbled", "gone"])
def test_a_broken_file_gives_way_to_its_last_good_copy(home, name, damage):
    good, mistake = boot(home)
    maze = load_layout(good).maze
    assert mistake is None
    (home / name).write_bytes(damage) if damage else (home / name).unlink()
    for _ in range(2):
        settings, mistake = boot(home)
        assert name in str(mistake)
        assert (settings.web, settings.system) == (good.web, good.system)
        assert load_layout(settings).maze == maze


def test_with_no_good_copy_the_mistake_is_raised(home):
    (home / "whacky.toml").write_text("[coil]\npulse_ms = 900")
    with pytest.raises(InputError, match=r"whacky\.toml:2: coil\.pulse_ms"):
        boot(home)


def test_only_the_newest_copy_is_kept_and_others_cannot_read_its_pin(home):
    boot(home)
    (home / "迷宮.maze").write_text(MAZE.replace("_", "."))
    boot(home)
    [copy] = (home / "kept").rglob("*.maze")
    assert "_" not in copy.read_text()
    assert (home / "kept/whacky.toml").stat().st_mode & 0o077 == 0


def test_a_boot_that_changes_nothing_writes_nothing(home):
    boot(home)
    before = (home / "kept/whacky.toml").stat()
    boot(home)
    assert (home / "kept/whacky.toml").stat().st_ino == before.st_ino


def test_a_disk_that_cannot_keep_the_copy_does_not_stop_the_boot(home, caplog):
    (home / "kept").touch()
    settings, mistake = boot(home)
    assert (settings.web.pin, mistake) == ("4711", None)
    assert "cannot be kept" in caplog.text


WHOLE = '[game]\nmode = "solo"\n[coil]\nfitted = false\n[lights]\nbrightness = 50'


@pytest.mark.parametrize("first_release", [False, True])
def test_a_file_that_is_cut_short_gives_way_and_never_becomes_the_copy(home, first_release):
    path = home / "whacky.toml"
    path.write_text(WHOLE)
    good, _ = boot(home)
    whole, copy = WHOLE, (home / "kept/whacky.toml").read_text()
    cuts = (0, 3, *(at + 1 for at, letter in enumerate(whole) if letter in "\n5"))
    if first_release:
        (home / "kept/as-typed.toml").unlink()
        whole, cuts = copy, (0, copy.index("[coil]"), copy.index("[web]"))
    for length in cuts:
        path.write_text(whole[:length])
        settings, mistake = boot(home)
        assert (settings, bool(mistake)) == (good, True), whole[:length]
    assert (home / "kept/whacky.toml").read_text() == copy


@pytest.mark.parametrize(
    ("text", "taken"),
    [
        ('[game]\nmode = "table"\n', False),
        ('[game]\nmode = "table"\n# end\n', True),
        ("[coil]\nfitted = false\n[lights]\nbrightness = 50", True),
        (WHOLE.replace("50", "5\n"), True),
        ('[game]\nmode = "solo"\ntime_limit_s = 180\n', False),
        (WHOLE.replace("brightness", "# brightness"), True),
        ('[game]\nmode = "solo"\n[coil]\n# fitted = false\n', True),
        ('[game]\nmode = "table"\n[coil]\nfitted = false\n', True),
        ('[game]\nmode = "solo"\n[lights]\nbrightness = 50', True),
    ],
    ids=[
        "edited and cut",
        "shortened on purpose",
        "a section deleted",
        "a shorter value",
        "a key added, and cut",
        "the last line a comment",
        "a protection a comment",
        "edited, and no protection lost",
        "a protection deleted",
    ],
)
def test_an_edit_is_told_from_a_cut(home, text, taken):
    (home / "whacky.toml").write_text(WHOLE)
    good, _ = boot(home)
    (home / "whacky.toml").write_text(text)
    settings, mistake = boot(home)
    assert (settings != good, "cut short" not in str(mistake)) == (taken, taken)


def test_a_cut_is_seen_against_the_first_releases_copy(home):
    (home / "whacky.toml").write_text(WHOLE)
    good, _ = boot(home)
    (home / "kept/as-typed.toml").unlink()
    (home / "whacky.toml").write_text(WHOLE[: WHOLE.index("[coil]")])
    settings, mistake = boot(home)
    assert (settings, "cut short" in str(mistake)) == (good, True)


@pytest.mark.parametrize("last_line", ["", "pulse_ms 200"])
def test_a_coil_that_is_taken_out_stays_out_and_a_typo_is_no_cut(home, last_line):
    (home / "whacky.toml").write_text("[coil]\nfitted = true\npulse_ms = 200\n")
    boot(home)
    (home / "whacky.toml").write_text(f"[coil]\nfitted = false\n{last_line}")
    settings, mistake = boot(home)
    assert (settings.coil.fitted, bool(mistake)) == (False, bool(last_line))
    assert "cut short" not in str(mistake)


def test_the_commands_refuse_an_emptied_file_but_no_other(home, monkeypatch, capsys):
    monkeypatch.setenv("XDG_STATE_HOME", str(home))
    monkeypatch.setattr("os.nice", lambda _: 0)
    path, other = home / "whacky.toml", home / "other.toml"
    load_or_fall_back(path, data_folder(Settings()) / "last-good")
    for each in path, other:
        each.write_text("")
    assert main(["config", "--config", str(other)]) == 0
    assert main(["config", "--config", str(path)]) != 0
    assert "the file is empty" in capsys.readouterr().err
    main(["support", "--config", str(path), "-o", str(home / "support.zip")])
    assert str(home / "data") in capsys.readouterr().out
    with zipfile.ZipFile(home / "support.zip") as packed:
        assert b"the file is empty" in packed.read("doctor.txt")

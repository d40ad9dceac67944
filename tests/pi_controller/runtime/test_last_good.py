import pytest

from engine.text import InputError
from pi_controller.board.layout import load_layout
from pi_controller.runtime.last_good import load_or_fall_back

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

"""The support file of a running board, and its replay on the simulator's page."""

import os
import re
import subprocess
import time
import zipfile
from urllib.error import HTTPError
from urllib.request import ProxyHandler, build_opener

import pytest
from playwright.sync_api import expect

from pi_controller.cli import main
from pi_controller.core.recording import Turn
from pi_controller.simulation.replay import Stretch, read_support
from pi_controller.store import tape
from pi_controller.words import say
from tests.pi_controller.playing import STARTER
from tests.pi_controller.simulation.recordings import replayed, stretches_of, write_zip
from tests.web.browsing import _WHACKY, PATIENCE_S, serious_faults, square

SECRETS = """\
[web]
pin = "975310"
[console]
locked = true
code = ["purple", "purple", "orange"]
[board]
maze = "starter"
"""
PARTS = {"versions.txt", "doctor.txt", "settings.toml", "history.json", "log.txt", "journal.txt"}


def texts_in(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name).decode() for name in PARTS}


def test_the_operator_downloads_it_with_the_pin_and_it_outlives_a_kill(serve_site, open_page):
    site = serve_site(SECRETS, simulator=False)
    for guess in b"", b"000000":
        with pytest.raises(HTTPError, match="403"):
            build_opener(ProxyHandler({})).open(site.url + "support.zip", guess)
    page = open_page(site.url + "operator", outage=True)
    with page.expect_download() as download:
        page.locator("#support").click()
        page.locator("#pin").fill("975310")
        page.keyboard.press("Enter")
    texts = texts_in(download.value.path())
    assert "The game is ready." in texts["log.txt"]
    assert ("settings" in texts["doctor.txt"], "msgspec" in texts["versions.txt"]) == (True, True)
    assert '"boot"' in texts["history.json"]
    assert 'maze = "starter"' in texts["settings.toml"]
    assert not re.search(r'975310|"purple", "purple"', "".join(texts.values()))
    assert replayed(read_support(download.value.path()))[0]

    page.locator("#volume").fill("20")
    end = time.monotonic() + PATIENCE_S
    while "adjust" not in recorded(site):
        assert time.monotonic() < end
        time.sleep(0.05)
    site.kill()
    command = [*_WHACKY, "support", "--config", site.folder / "whacky.toml", "-o", "s.zip"]
    subprocess.run(command, cwd=site.folder, check=True, capture_output=True)
    matches, told = replayed(read_support(site.folder / "s.zip"))
    assert (matches, "volume=20" in str(told)) == (True, True)


def recorded(site):
    files = tape.stretch_files(site.folder / "data")
    lines = (line for path in files for line in Stretch("", path.read_bytes()).lines())
    return str([line for line in lines if isinstance(line, Turn)])


def test_broken_settings_give_their_report_and_none_of_their_text(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    monkeypatch.setattr(os, "nice", lambda _: None)
    journal = "E40 (whacky.toml:2: web.pin is 975310, and must be text in quotes)"
    monkeypatch.setattr("pi_controller.tools.support._journal", lambda: journal)
    (settings := tmp_path / "whacky.toml").write_text("[web]\npin = '975310\n")
    assert main(["support", "--config", str(settings), "-o", str(tmp_path / "s.zip")]) == 0
    with zipfile.ZipFile(tmp_path / "s.zip") as archive:
        everything = b"".join(map(archive.read, archive.namelist())).decode()
    assert ("whacky.toml:2" in everything, "975310" in everything) == (True, False)


def test_a_replay_is_stepped_played_and_paused_on_the_page(simulate, open_page, tmp_path):
    sim = simulate(STARTER)
    sim.press("5,6", "4,6")
    sim.wait(2.5)
    sim.tap("caught")
    path = write_zip(tmp_path / "s.zip", *(each.packed for each in stretches_of(sim)))
    command = [*_WHACKY, "sim", "--replay", path, "--open", "--port", "0"]
    with subprocess.Popen(
        command, env=os.environ | {"BROWSER": "true"}, stdout=subprocess.PIPE, text=True
    ) as viewer:
        try:
            url = next(found[0] for line in viewer.stdout if (found := re.search("http.*", line)))
            page = open_page(url, outage=True)
            last, run = page.locator("#story li").first, page.locator("#replay-run")
            for told in "Press Roll to throw", "Game: table, playing", "Pellets down: 4,6":
                page.locator("#replay-step").click()
                expect(last).to_contain_text(told)
            expect(square(page, "4,6")).to_have_class(re.compile("down"))
            expect(square(page, "3,6")).not_to_have_class(re.compile("down"))
            assert serious_faults(page) == []
            page.keyboard.press("c")
            expect(page.locator("#toast")).to_have_text(say("hint.web_cannot_touch"))
            run.click()
            expect(last).to_contain_text("The replay reached all")
            expect(page.locator("#hint")).to_have_text(say("hint.back_to_start", lives=2))
        finally:
            viewer.terminate()
    assert viewer.returncode == 0

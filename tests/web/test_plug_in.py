"""A game with no page of its own is drawn from its view, and told in its own words."""

from playwright.sync_api import expect

from tests.pi_controller.plugging import plug_in_the_example
from tests.web.browsing import TV, centre_of, square


def test_the_example_is_chosen_played_watched_and_ranked(
    serve_simulation, open_page, monkeypatch, tmp_path
):
    plug_in_the_example(monkeypatch, tmp_path)
    site = serve_simulation({"board.maze": "starter"})
    page, tv = open_page(site.url + "sim"), open_page(site.url + "watch", TV, "zh-TW")
    page.locator("#mode").select_option(label="Whack-a-mole")
    expect(page.locator("#hint")).to_have_text("Press the green light!")
    expect(page.locator("#help")).to_contain_text("Be quick: it moves!")
    expect(tv.locator("#how li").first).to_have_text("按下綠燈。")
    expect(tv.locator(".square.marked")).to_have_attribute("data-square", "1,1")
    expect(square(tv, "1,1")).not_to_have_attribute("data-light", "off")
    page.mouse.click(*centre_of(page, "1,1"))
    site.until(lambda sim: sim["game.hits"] == 1)
    site.wait(31)
    expect(page.locator("#hint")).to_contain_text("Moles hit: 1.")
    expect(tv.locator("#best tbody tr")).to_have_count(1)
    expect(open_page(site.url + "operator").locator("#best")).to_contain_text("Whack-a-mole")

"""The main flows, in a real browser."""

import shutil

import pytest

from tests.web.test_practice_and_review import MATCH
from tests.web.test_server import PBN

playwright = pytest.importorskip("playwright.sync_api", reason="playwright comes with the dev extra")
expect = playwright.expect

NARROW = 380


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not installed")
    expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver, driver.chromium.launch(executable_path=chromium) as browser:
        context, errors = browser.new_context(viewport={"width": NARROW, "height": 800}), []
        context.set_default_timeout(60_000)
        context.on("weberror", lambda error: errors.append(error.error))
        yield context.new_page()
        assert not errors


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= NARROW


def test_a_pasted_record_is_played_through_by_keyboard_on_a_phone(site, page):
    page.goto(site)
    assert fits(page)
    page.get_by_label("A hand-viewer link").fill(PBN)
    page.locator("#pasted button").click()
    expect(page.locator('[data-card="HA"] small').first).to_contain_text("%")
    expect(page.locator("#known")).to_contain_text("West")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#turn")).to_contain_text("East to play")
    page.locator('[data-card="HT"]').press("Enter")
    expect(page.locator("#turn")).to_contain_text("South to play")
    assert fits(page)
    page.locator("#shown").fill("W: 4+ hearts")
    page.get_by_text("Back to the record").click()
    expect(page.locator("#turn")).to_contain_text("East to play")
    expect(page.locator("#shown")).to_have_value("W: 4+ hearts")
    page.go_back()
    expect(page.locator(".trick")).to_contain_text("♥10")


def test_a_mistake_keeps_what_was_entered_and_a_stopped_server_is_reported(serving, page):
    with serving() as (server, site):
        page.goto(site)
        page.locator("#west").fill("QJT.84.J7532.86")
        for call in ("1NT", "P", "4NT", "", "3NT"):
            page.locator(f'[data-call="{call}"]').click()
        page.locator("#typed > button").click()
        expect(page.locator("#west + .fault")).to_contain_text("12 cards")
        page.locator('[data-card="C2"]').click()
        expect(page.locator("#west")).to_have_value("QJT.84.J7532.862")
        page.locator("#typed > button").click()
        page.locator('[data-card="SQ"]').click()
        page.get_by_role("link", name="Add it").click()
        expect(page.locator("#north")).to_be_focused()
        page.keyboard.type("K42.K96.KQ8.J754\n")
        expect(page.locator(".seat.N")).to_contain_text("♠K")
        server.kill()
        server.wait()
        page.locator('[data-card="S2"]').click()
        expect(page.locator("#stopped")).to_be_visible()
        with page.expect_event("requestfailed"):
            page.get_by_text("Change the hands").click()
        expect(page.locator(".felt")).to_be_visible()


def test_two_tabs_keep_their_own_positions_and_one_saves_a_report(site, page):
    other = page.context.new_page()
    for tab, title in ((page, "A spade or a diamond?"), (other, "A safety play")):
        tab.goto(site)
        tab.get_by_text(title).click()
    other.locator('[data-card="S3"]').click()
    expect(page.locator('[data-card="DT"]')).to_contain_text("36% (25/70)")
    expect(other.locator("#turn")).to_contain_text("East to play")
    with page.expect_download() as saved:
        page.get_by_text("Save as a report").click()
    assert "What each card is worth" in saved.value.path().read_text(encoding="utf-8")


def test_a_file_is_reviewed_and_its_worst_card_leads_to_the_table(site, page):
    page.goto(site)
    page.locator("[type=file]").set_input_files({"name": "a.pbn", "mimeType": "text/plain", "buffer": MATCH.encode()})
    page.locator("#player").select_option("Bea")
    page.locator("#begin").click()
    expect(page.locator(".errors li")).to_have_count(1)
    expect(page.locator("#status")).to_be_hidden()
    assert fits(page)
    page.get_by_text("See the position").click()
    expect(page.locator("h1")).to_have_text("Board 4")
    expect(page.locator(".recorded")).to_contain_text("♠K")
    page.get_by_text("Your review").click()
    expect(page.locator(".errors")).to_contain_text("The ♠4 was better")


def test_a_wrong_line_is_punished_in_practice_and_explained(site, page):
    page.goto(site)
    page.get_by_text("A safety play").click()
    page.get_by_text("Practise from here").click()
    page.locator('#practice [data-card="SA"]').press("Enter")
    expect(page.locator(".records")).to_contain_text("♠A")
    page.get_by_text("Give up").click()
    expect(page.locator("#outcome")).to_contain_text("The chance fell at trick 1, with the ♠A.")
    expect(page.get_by_text("The better line")).to_be_visible()
    assert fits(page)
    page.get_by_text("See the hands").click()
    expect(page.locator(".seat.open")).to_have_count(4)
    expect(page.locator(".recorded")).to_contain_text("♠A")

"""The main flows, in a real browser."""

import shutil

import pytest

from tests.web.test_server import PBN

playwright = pytest.importorskip("playwright.sync_api", reason="playwright comes with the dev extra")
expect = playwright.expect


@pytest.fixture
def page():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("chromium is not installed")
    expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver, driver.chromium.launch(executable_path=chromium) as browser:
        page, errors = browser.new_page(viewport={"width": 380, "height": 800}), []
        page.on("pageerror", lambda error: errors.append(error))
        yield page
        assert not errors


def test_a_pasted_record_is_played_through_by_keyboard_on_a_phone(site, page):
    page.goto(site)
    page.get_by_label("A hand-viewer link").fill(PBN)
    page.locator("#pasted button").click()
    expect(page.locator('[data-card="HA"] small').first).to_contain_text("%")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#turn")).to_contain_text("East to play")
    page.locator('[data-card="HT"]').press("Enter")
    expect(page.locator("#turn")).to_contain_text("South to play")
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    page.locator("#shown").fill("W: 4+ hearts")
    page.get_by_text("Back to the record").click()
    expect(page.locator("#turn")).to_contain_text("East to play")
    expect(page.locator("#shown")).to_have_value("W: 4+ hearts")
    page.go_back()
    expect(page.locator(".trick")).to_contain_text("♥10")


def test_a_mistake_keeps_what_was_typed_and_a_stopped_server_is_reported(serving, page):
    with serving() as (server, site):
        page.goto(site)
        page.get_by_label("West").fill("QJT.84.J7532.86")
        page.get_by_label("Auction").fill("1NT-3NT")
        page.locator("#typed button").click()
        expect(page.locator("#typed .fault")).to_contain_text("12 cards")
        page.get_by_label("West").fill("QJT.84.J7532.862")
        page.locator("#typed button").click()
        expect(page.locator(".summary")).to_contain_text("♠")
        with page.expect_download(timeout=60_000) as saved:
            page.get_by_text("Save as a report").click()
        assert "What each card is worth" in saved.value.path().read_text(encoding="utf-8")
        server.kill()
        server.wait()
        page.locator('[data-card="SQ"]').click()
        expect(page.locator("#stopped")).to_be_visible()

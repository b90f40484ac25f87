import pytest
from playwright.sync_api import expect

from rei.services import analysis
from tests.browser.test_replayer import FACING_THE_FLOP_BET, PHONE, as_file, seek, told
from tests.rei.review.builders import FOLDED_ACES, STEAL, as_text

pytestmark = pytest.mark.browser

MARKUP = "<img src=x>"


@pytest.fixture
def page(open_page):
    page = open_page("/playground/", reduced_motion="reduce")
    expect(page.locator("rei-panel .tag")).to_have_text("NEW_HAND")
    return page


def test_a_leak_leads_to_its_hand_and_back(page, monkeypatch):
    monkeypatch.setattr(analysis, "PART_HANDS", 4)
    page.locator("#open-review").click()
    expect(page.locator("#review-status")).to_contain_text("Import your hand histories")
    page.locator("#close-review").click()
    history = as_text(*[STEAL] * 9, FOLDED_ACES).replace('"B"', f'"{MARKUP}"')
    page.locator("#files").set_input_files(as_file(history))
    expect(page.locator("#hand-title")).to_have_text("Hand 0")

    page.locator("#open-review").click()
    expect(page.locator("#review-status progress")).to_be_visible()
    expect(page.locator("#review-graph")).to_have_attribute("aria-label", "+11 bb over 10 hands")
    expect(page.locator("#review-opponents")).to_contain_text(MARKUP)
    expect(page.locator("#review-status")).to_be_empty()

    page.locator(".leak summary").click()
    assert told(page, page.locator(".leak a").click)["step"] == 9
    expect(page.locator("#hand-title")).to_have_text("Hand 9")

    page.go_back()
    expect(page.locator(".leak a")).to_be_visible()
    page.reload()
    page.set_viewport_size(PHONE)
    page.get_by_role("button", name="中文").click()
    expect(page.locator(".leak")).to_contain_text("弃")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.locator("#review-to").fill("2001-01-01")
    expect(page.locator("#review-status")).to_have_text("这段时间里没有牌局。")


def test_a_decision_shows_the_advice_and_the_villain_chip_the_range(page):
    answer = seek(page, FACING_THE_FLOP_BET)
    expect(page.locator("#advice")).to_contain_text(answer["recommendation"]["reason"])
    told(page, page.get_by_role("button", name="Villain").click)
    expect(page.locator("#range td")).to_have_count(169)
    expect(page.locator("#range select option:checked")).to_have_text("Neon")

    page.route("**/rei/hands/**", lambda route: route.abort())
    page.locator("#last").click()
    expect(page.locator("#replay-problem")).to_have_text("The server did not answer.")
    page.unroute("**/rei/hands/**")
    expect(page.locator("#range")).to_have_text("There is no range to show at this step.")
    expect(page.locator("#advice")).to_be_hidden()

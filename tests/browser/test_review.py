import pytest
from playwright.sync_api import expect

from companion.models import Verdict
from tests.companion.review.staff import CRISIS, DESK, INSULT, new_reviewer, report
from tests.companion.talk import Chat, written

pytestmark = pytest.mark.browser

MARKUP = "<img src=x onerror=\"throw new Error('ran')\"> hello"


def press(page, key, then):
    page.keyboard.press(key)
    expect(page.locator(".review-notice")).to_contain_text(then)


def labels():
    return Verdict.objects.standing().first().labels


def test_a_reviewer_clears_the_queue_from_the_keyboard(api, open_page):
    for number, text in enumerate([INSULT, INSULT + "!", MARKUP, "Over and out"]):
        report(api, text, f"p{number}")
    Chat(api, "p9").say(CRISIS, reply=False)
    page = open_page(f"{DESK}?reason=crisis", user=new_reviewer("first"))
    line = page.locator(".review-line")

    expect(line).to_have_text(CRISIS)
    press(page, "Enter", "Confirmed")
    with page.expect_navigation():
        page.get_by_label("Reason").select_option("report")
    expect(line.locator("mark").last).to_contain_text("idiot")
    page.keyboard.press("ArrowRight")
    expect(line).to_have_text(INSULT + "!")
    press(page, "t", "(2 lines). Affection +")
    assert Chat(api, "p0").affection > 25

    expect(line).to_have_text(MARKUP)
    press(page, "u", "Undid 1 verdict")
    expect(line).to_have_text(INSULT)
    press(page, "s", "Skipped.")
    page.keyboard.press("Control+a")  # the browser's own, and no verdict of abuse
    page.keyboard.down("Enter")
    expect(line).to_have_text("Over and out")
    page.keyboard.down("Enter")  # still held
    page.keyboard.up("Enter")

    for key in ["Shift+A", "Escape", "Shift+Digit1", "Shift+Digit3", "Shift+Digit6"]:
        page.keyboard.press(key)
    expect(page.get_by_role("button", name="Apply 2")).to_be_visible()
    press(page, "Enter", "Corrected to positive, formal farewell")
    assert labels() == {"sentiment": "positive", "farewell_type": "formal"}
    page.keyboard.press("b")
    expect(line).to_have_text(INSULT)
    page.get_by_role("button", name="No abuse").click()
    expect(page.get_by_text("All clear", exact=True)).to_be_visible()


def test_one_key_sides_with_claude_and_a_lost_connection_loses_nothing(api, claude, open_page):
    claude.queue(written(sentiment="positive", is_tsundere=True))
    Chat(api).say(INSULT, wait_ms=10_000)
    page = open_page(DESK)
    page.context.set_offline(True)
    press(page, "m", "The server did not answer")
    page.context.set_offline(False)
    press(page, "m", "Corrected to tsundere, positive")
    assert labels()["is_abusive"] is False


def test_select_all_leaves_a_crisis_to_be_read(api, open_page):
    for text in [CRISIS, "One", "Two"]:
        report(api, text)
    page = open_page(f"{DESK}queue/")
    page.get_by_label("Select all").check()
    page.get_by_role("button", name="Apply to selected").click()
    expect(page.locator(".review-excerpt")).to_have_text([CRISIS])
    page.get_by_role("link", name="Charts").click()
    page.wait_for_function("Object.keys(window.Chart?.instances ?? {}).length === 3")


def test_an_open_desk_shows_a_new_crisis(api, open_page):
    page = open_page(DESK, user=new_reviewer("first"))
    expect(page.locator("#review-crises")).to_be_hidden()
    Chat(api).say(CRISIS)
    expect(page.locator("#review-crises")).to_have_text("1 crisis")
    expect(page.locator(".review-line")).to_have_text(CRISIS)

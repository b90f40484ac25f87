"""<rei-panel> on a studio's own page, with nothing but a player token."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.studio import PLAYER
from tests.support.claude import Reply

pytestmark = pytest.mark.browser

ONLINE_LINE = "Weigh the price against your draw."
# Chromium has no voices here, so what would be spoken is recorded.
HOST = """
<rei-panel {attributes}></rei-panel>
<script>
  window.spoken = [];
  speechSynthesis.speak = (utterance) => spoken.push([utterance.lang, utterance.text]);
  window.panel = document.querySelector("rei-panel");
  window.ready = fetch("/agl-token").then((answer) => answer.json()).then(async ({{token}}) => {{
    panel.token = token;
    await import("{url}/static/rei/panel.js");
  }});
</script>
"""


def facing(call, **more):
    return {
        "table": {"sb": 50, "bb": 100},
        "hero": {"chair": 0, "stack": 9750, "cards": ["Ah", "Jh"]},
        "handId": f"facing {call}",
        "street": "FLOP",
        "board": ["Kh", "8h", "3c"],
        "pot": {"total": 800 + call},
        "action": {"isHeroTurn": True, "legal": {"call": call}},
        "lastEvent": {"type": "actionPrompt"},
        **more,
    }


def after(event, **more):
    """It is not the hero's turn, and nothing is owed."""
    return facing(0, action={"isHeroTurn": False}, lastEvent={"type": event}) | more


def narrate(page, context):
    return page.evaluate("(context) => panel.narrate(context)", context)


def show(page, key_line, **more):
    narration = {"statusTag": "ANALYZING", "keyLine": key_line, "locale": "en", **more}
    page.evaluate("(narration) => panel.show(narration)", narration)


@pytest.fixture
def open_panel(open_studio_page, agl_url):
    def open_(attributes="", **options):
        page = open_studio_page(HOST.format(attributes=attributes, url=agl_url), **options)
        page.evaluate("ready")
        expect(page.locator(".panel")).to_be_visible()
        return page

    return open_


def test_details_stay_collapsed_until_the_toggle_or_a_chip_asks(open_panel):
    page = open_panel('locale="zh-CN"')
    chips = page.get_by_role("group", name="询问 REI").get_by_role("button")
    expect(chips).to_have_text(["为什么?", "下一步?", "风险", "对手画像"])
    expect(chips.first).to_be_disabled()

    told = narrate(page, facing(400))
    expect(page.locator(".key")).to_have_text(told["keyLine"])
    expect(page.locator(".nameplate")).to_have_text("REI")
    expect(page.locator(".tag")).to_have_text(told["statusTag"])
    expect(page.locator(".details")).to_be_hidden()
    page.get_by_role("button", name="详情").click()
    expect(page.get_by_role("listitem")).to_have_text(told["details"])

    for chip, view in zip(chips.all(), ["why", "next", "risk", "villain"], strict=True):
        chip.click()
        expect(chip).to_have_attribute("aria-pressed", "true")
        assert page.evaluate("[panel.narration.view, panel.narration.locale]") == [view, "zh"]
    chips.last.click()
    expect(page.locator(".key")).to_have_text(told["keyLine"])
    expect(page.locator(".details")).to_be_hidden()


def test_a_line_types_in_and_glitches_unless_motion_is_reduced(open_panel):
    page = open_panel()
    line = '<img src="x"> is a name, and it stays text.'
    first_frame = """([keyLine, statusTag]) => {
      panel.show({ keyLine, statusTag });
      const find = (selector) => panel.shadowRoot.querySelector(selector);
      return {
        untyped: Boolean(find(".untyped")?.textContent),
        glitches: find("header").getAnimations().length > 0,
        announced: find("[role=status]").textContent,
      };
    }"""

    moving = page.evaluate(first_frame, [line, "RISK_CHECK"])
    assert moving == {"untyped": True, "glitches": True, "announced": line}
    expect(page.locator(".untyped")).to_have_count(0)
    expect(page.locator(".key")).to_have_text(line)
    assert not page.evaluate(first_frame, ["The same status.", "RISK_CHECK"])["glitches"]

    page.emulate_media(reduced_motion="reduce")
    still = page.evaluate(first_frame, [line, "LOCKED_IN"])
    assert still == {"untyped": False, "glitches": False, "announced": line}
    assert page.evaluate("panel.shadowRoot.getAnimations().length") == 0
    expect(page.locator("img")).to_have_count(0)


def test_neither_a_late_answer_nor_a_throttled_one_replaces_the_line(open_panel):
    page = open_panel()
    held = []
    page.route("**/rei/narrate", lambda route: held.append(route), times=1)
    with page.expect_request("**/rei/narrate"):
        page.evaluate("(context) => { window.late = panel.narrate(context) }", facing(200))
    newer = narrate(page, after("board"))

    held[0].continue_()
    assert page.evaluate("late") is None
    expect(page.locator(".key")).to_have_text(newer["keyLine"])

    assert narrate(page, after("potUpdate", nowMs=1))["speak"] is False
    expect(page.locator(".key")).to_have_text(newer["keyLine"])


def test_a_throttled_decision_still_replaces_the_stale_price(open_panel):
    page = open_panel()
    answers = [narrate(page, facing(100 * n, handId="long")) for n in range(1, 8)]
    assert answers[-1]["speak"] is False
    expect(page.locator(".key")).to_have_text(answers[-1]["keyLine"])


def test_a_price_goes_once_it_is_paid_and_the_result_is_always_shown(open_panel):
    page = open_panel()
    for n in range(1, 7):
        narrate(page, facing(100 * n, handId="long", nowMs=2000 * n))
    call = {"type": "actionResult", "actorChair": 0, "actionType": "CALL", "amountTo": 600}
    called = narrate(page, after("", handId="long", lastEvent=call))
    expect(page.locator(".key")).to_have_text(called["keyLine"])

    end = narrate(page, after("handEnd", handId="long", street="SHOWDOWN", result={"net": 900}))
    assert (called["speak"], end["speak"]) == (False, False)
    expect(page.locator(".key")).to_contain_text("900")


def test_a_new_token_or_a_server_that_is_back_ends_offline(open_panel):
    page = open_panel()
    narrate(page, after("board"))
    page.evaluate("[window.good, panel.token] = [panel.token, 'aglp_made-up']")
    narrate(page, after("potUpdate"))
    expect(page.locator(".tag")).to_have_text("OFFLINE")
    page.evaluate("panel.token = good")
    expect(page.locator(".tag")).not_to_have_text("OFFLINE")

    page.route("**/rei/narrate", lambda route: route.abort())
    assert narrate(page, after("potUpdate")) is None
    expect(page.locator(".tag")).to_have_text("OFFLINE")
    page.unroute("**/rei/narrate")
    expect(page.locator(".tag")).not_to_have_text("OFFLINE")


def test_only_the_online_line_that_is_shown_is_paid_for(open_panel, api, claude):
    api.put(f"/api/v1/rei/players/{PLAYER}/subscription", {"plan": "standard"})
    claude.default = Reply({"statusTag": "ANALYZING", "keyLine": ONLINE_LINE}, delay=30)
    page = open_panel('tier="online"')
    narrate(page, facing(400))
    for view in ("why", "next", "risk"):
        with page.expect_request("**/narrations/*"):
            page.evaluate("(view) => panel.ask(view)", view)
    claude.default.delay = 0
    claude.release()
    # Run alone, these are the first model calls, and loading the SDK is slow on a busy machine.
    expect(page.locator(".key")).to_have_text(ONLINE_LINE, timeout=60_000)

    credits = f"/api/v1/rei/players/{PLAYER}/credits"
    assert api.get(credits)["balance"] == page.evaluate("panel.narration.credits.balance") == 498
    # The key line is kept from before, when the balance was 500.
    assert page.evaluate("panel.ask('key')")["credits"]["balance"] == 498


def test_a_refused_token_is_explained_and_the_page_is_told(open_panel):
    page = open_panel()
    page.evaluate("panel.addEventListener('rei-error', (event) => (window.told = event.detail))")
    page.evaluate("panel.token = 'aglp_made-up'")

    assert narrate(page, facing(400)) is None
    assert page.evaluate("[told.status, told.code]") == [401, "invalid_token"]
    expect(page.locator(".tag")).to_have_text("OFFLINE")


def test_a_subscriber_gets_lite_at_once_and_then_the_online_line_aloud(open_panel, api, claude):
    page = open_panel('tier="online"')
    assert narrate(page, facing(200))["downgradeReason"] == "no_subscription"
    expect(page.locator(".note")).to_have_text("LITE · no plan")
    expect(page.get_by_role("button", name="Voice")).to_be_hidden()

    api.put(f"/api/v1/rei/players/{PLAYER}/subscription", {"plan": "standard"})
    claude.default = Reply({"statusTag": "ANALYZING", "keyLine": ONLINE_LINE}, delay=30)
    lite = narrate(page, facing(400))
    expect(page.locator(".key")).to_have_text(lite["keyLine"])
    expect(page.locator(".nameplate")).to_have_text("REI")
    expect(page.locator(".fin")).to_be_hidden()
    page.get_by_role("button", name="Voice").click()
    claude.default.delay = 0
    claude.release()

    expect(page.locator(".key")).to_have_text(ONLINE_LINE)
    expect(page.locator(".nameplate")).to_have_text("REI // ONLINE")
    expect(page.locator(".fin")).to_be_visible()
    assert page.evaluate("spoken.at(-1)") == ["en-US", ONLINE_LINE]

    show(page, "A♠ is good.", voice=True)
    show(page, "Not for a player whose plan has ended.", voice=False)
    assert re.fullmatch(r"ace of spades +is good\.", page.evaluate("spoken.at(-1)[1]"))

    # An Online line that arrives after the table has moved on is dropped.
    polls = []
    page.route("**/narrations/*", lambda route: polls.append(route))
    with page.expect_request("**/narrations/*"):
        narrate(page, facing(600))
    newer = narrate(page, facing(800, tier="lite"))
    with page.expect_request_finished(lambda request: "/narrations/" in request.url):
        polls[0].continue_()
    expect(page.locator(".key:not(.typing)")).to_have_text(newer["keyLine"])
    expect(page.locator(".nameplate")).to_have_text("REI")
    assert len(polls) == 1

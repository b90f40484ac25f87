import json
import re

import pytest
from playwright.sync_api import expect

from rei.models import Narration
from rei.samples import samples
from tests.support.claude import Reply

pytestmark = pytest.mark.browser

PHONE, DESKTOP = {"width": 390, "height": 700}, {"width": 1280, "height": 720}
FACING_THE_FLOP_BET = 17  # in the first sample: 400 to call, into 1,200
NARRATION_URL = re.compile(r"/hands/.*/(steps/\d+\?|(branches|branches/steps|report)$)")
LAYOUT_FAULTS = """() => {
  const panel = document.querySelector("rei-panel");
  const box = (element) => element.getBoundingClientRect();
  const meet = (a, b) =>
    a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const faults = [];
  for (const part of all("#table, #table *, #transport button, #seek")) {
    if (meet(box(part), box(panel))) faults.push(`the panel covers ${part.id || part.className}`);
  }
  const inPanel = all("button, .key, .tag", panel.shadowRoot);
  for (const part of [...all(".seat, #transport button"), ...inPanel]) {
    const { left, right, top, bottom } = box(part);
    if (left < 0 || top < 0 || right > innerWidth || bottom > innerHeight) {
      faults.push(`${part.id || part.className} is off the screen`);
    }
  }
  for (const part of all(".panel, .key, header, footer", panel.shadowRoot)) {
    if (part.scrollHeight > part.clientHeight + 1 || part.scrollWidth > part.clientWidth + 1) {
      faults.push(`${part.className || part.tagName} needs scrolling`);
    }
  }
  const plates = all(".plate, .board");
  for (const [index, plate] of plates.entries()) {
    const overlaps = plates.slice(0, index).some((other) => meet(box(plate), box(other)));
    if (overlaps) faults.push("seats overlap");
  }
  if (document.documentElement.scrollWidth > innerWidth) faults.push("the page scrolls sideways");
  return faults;
}"""


def full_table(name="A rather long name"):
    seats = [{"chair": chair, "name": f"{name} {chair}", "stack": 1_250_000} for chair in range(10)]
    seats[3] |= {"is_hero": True, "hole": ["Ts", "Td"]}
    table = {"max_players": 10, "sb": 5000, "bb": 10_000}
    return json.dumps({"table": table, "dealer_chair": 0, "seats": seats, "actions": []})


def as_file(text):
    return {"name": "hands.txt", "mimeType": "text/plain", "buffer": text.encode()}


def told(page, action):
    """Does something that makes REI speak, and returns the answer once it is on display."""
    with page.expect_response(NARRATION_URL) as response:
        action()
    answer = response.value.json()
    expect(page.locator("rei-panel .key")).to_have_text(answer["keyLine"])
    return answer


def seek(page, step):
    return told(page, lambda: page.locator("#seek").fill(str(step)))


def seat(page, name):
    return page.locator(".seat").filter(has_text=name)


@pytest.fixture
def open_replayer(open_page):
    def open_(**options):
        page = open_page("/playground/", reduced_motion="reduce", **options)
        expect(page.locator("rei-panel .tag")).to_have_text("NEW_HAND")
        return page

    return open_


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["390", "1280"])
@pytest.mark.parametrize(
    ("locale", "longest"), [("en", "Wordy words " * 10), ("zh", "长" * 120)], ids=["en", "zh"]
)
def test_the_panel_covers_nothing_and_needs_no_scrolling(open_replayer, viewport, locale, longest):
    page = open_replayer(viewport=viewport, locale=locale)
    for step in (FACING_THE_FLOP_BET, 34):
        assert seek(page, step)["locale"] == locale
        assert page.evaluate(LAYOUT_FAULTS) == []

    told(page, lambda: page.locator("#files").set_input_files(as_file(full_table())))
    seek(page, 2)
    assert page.evaluate(LAYOUT_FAULTS) == []

    widest = {"statusTag": "WAITING_OPPONENT", "nameplate": "REI // ONLINE", "tier": "online"}
    widest |= {"keyLine": longest, "details": [longest] * 3, "highlights": [], "voice": True}
    page.locator("rei-panel").evaluate("(panel, narration) => panel.show(narration)", widest)
    assert page.evaluate(LAYOUT_FAULTS) == []

    page.locator("rei-panel .more").click()
    assert not [fault for fault in page.evaluate(LAYOUT_FAULTS) if "off the screen" not in fault]


def test_the_keyboard_steps_and_plays_and_a_seek_is_narrated_only_where_it_lands(open_replayer):
    page = open_replayer()
    page.clock.install()
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)

    for _ in range(FACING_THE_FLOP_BET + 1):
        page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowLeft")
    answer = told(page, lambda: page.clock.run_for(500))

    assert sorted(Narration.objects.values_list("step", flat=True)) == [0, FACING_THE_FLOP_BET]
    expect(page.locator(".pot b")).to_have_text("1,200")
    expect(seat(page, "Neon").locator(".behind")).to_have_text("8,950")
    expect(page.locator(".board").get_by_role("img")).to_have_count(3)
    expect(page.locator("#figures dd").first).to_have_text("25%")
    ringed = page.locator(".highlight").evaluate_all("(all) => all.map((e) => e.dataset.target)")
    assert sorted(ringed) == sorted(answer["highlights"]) != []

    assert told(page, lambda: page.keyboard.press("Space"))["step"] == 18
    assert told(page, lambda: page.clock.fast_forward(5000))["step"] > 18
    page.keyboard.press("End")
    expect(page.locator("#play")).to_have_attribute("aria-pressed", "false")
    expect(page.locator("#position")).to_have_text("34 / 34")
    page.keyboard.press("Home")
    expect(page.locator("#position")).to_have_text("0 / 34")


def test_a_rate_limit_is_waited_out_and_the_step_is_then_narrated(open_replayer):
    page = open_replayer()
    refusal = {"status": 429, "headers": {"Retry-After": "1"}, "json": {"errors": [{}]}}
    page.route("**/steps/*", lambda route: route.fulfill(**refusal), times=1)

    page.locator("#seek").fill(str(FACING_THE_FLOP_BET))

    expect(page.locator("rei-panel .key")).to_contain_text("Back in 1 s")
    expect(page.locator("rei-panel .key")).to_contain_text("25%")


def test_hands_are_dropped_or_pasted_and_rejected_ones_say_why(open_replayer):
    page = open_replayer()
    good = samples()["river-decision"].text
    cut_short = samples()["side-pot"].text.split("*** HOLE CARDS ***")[0]
    dropped = page.evaluate_handle(
        """(text) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([text], "hands.txt"));
          return transfer;
        }""",
        f"{good}\n\n{cut_short}",
    )
    with page.expect_response("**/rei/hands") as response:
        page.locator("#table").dispatch_event("drop", {"dataTransfer": dropped})
    [hand], [rejected] = response.value.json().values()
    expect(page.locator("#hand-title")).to_have_text(f"Hand {hand['sourceId']}")
    expect(page.locator(".rejected")).to_contain_text(rejected["detail"])

    page.get_by_text("Paste one instead").click()
    for text in ("Dear diary", full_table("<img src=x>")):
        page.get_by_label("Hand history", exact=True).fill(text)
        page.get_by_role("button", name="Import", exact=True).click()
        if text == "Dear diary":
            expect(page.locator("#replay-problem")).to_contain_text("PokerStars")
    expect(page.locator(".seat .name").first).to_have_text("<img src=x> 0")
    expect(page.locator("#replay-problem")).to_be_hidden()
    expect(page.locator("main img")).to_have_count(0)


def test_the_hero_chosen_decides_whose_cards_are_seen(open_replayer):
    page = open_replayer()
    seek(page, 1)
    expect(page.locator("#table [data-card]")).to_have_count(2)
    expect(seat(page, "Hero").get_by_role("img", name="A hearts")).to_be_visible()

    told(page, lambda: page.get_by_label("Watch as").select_option(label="Spectator"))
    expect(page.locator("#table [data-card]")).to_have_count(0)

    told(page, lambda: page.get_by_label("Watch as").select_option(label="Cipher"))
    expect(seat(page, "Cipher")).to_have_attribute("data-place", "s")
    expect(seat(page, "Hero").locator("[data-card]")).to_have_count(0)


def test_a_branch_is_played_on_and_left_and_the_report_leads_to_a_decision(open_replayer):
    page = open_replayer()
    seek(page, FACING_THE_FLOP_BET)
    page.locator("#open-branch").click()
    pane = page.locator("#branch")
    pane.get_by_label("Amount").fill("1300")

    assert told(page, pane.get_by_role("button", name="Raise to").click)["keyLine"].startswith("IF")
    expect(page.locator(".pot b")).to_have_text("2,500")
    expect(pane.get_by_role("row", name="Pot 1,600 2,500")).to_be_visible()
    assert told(page, pane.get_by_role("button", name="Fold").click)["depth"] == 2
    expect(seat(page, "Cipher")).to_contain_text("Fold")
    told(page, pane.get_by_role("button", name="Real hand").click)
    expect(page.locator(".pot b")).to_have_text("1,600")

    report = told(page, page.locator("#open-report").click)
    decisions = page.locator("#report .decision")
    expect(decisions).to_have_count(len(report["decisions"]))
    assert told(page, decisions.last.click)["step"] == report["decisions"][-1]["step"]


def test_a_called_what_if_says_why_it_stops_and_keeps_its_figures_and_chips(open_replayer):
    page = open_replayer()
    seek(page, FACING_THE_FLOP_BET)
    page.locator("#open-branch").click()
    pane = page.locator("#branch")
    pane.get_by_label("Amount").fill("1300")
    told(page, pane.get_by_role("button", name="Raise to").click)
    told(page, pane.get_by_role("button", name="Fold").click)

    called = told(page, pane.get_by_role("button", name="Call").click)
    assert "betting closes with 3,400" in called["keyLine"]
    expect(pane.locator(".stop")).to_have_text("This round of betting is over.")
    expect(page.locator("#figures dd").first).to_have_text("–")
    risk = told(page, page.get_by_role("button", name="Risk").click)
    assert (risk["view"], risk["facts"]["pot"]) == ("risk", 3400)

    told(page, pane.get_by_role("button", name="Deal the next card").click)
    expect(page.locator(".board").get_by_role("img")).to_have_count(4)
    expect(pane.get_by_role("button", name="Check")).to_be_visible()


def test_a_reload_keeps_the_hands_and_the_place_and_a_language_the_report(open_replayer):
    page = open_replayer()
    told(page, page.reload)
    expect(page.locator("#hand-title")).to_have_text(samples()["priced-draw"].title["en"])
    expect(page.locator("#imported")).to_be_empty()

    history = samples()["river-decision"].text + samples()["side-pot"].text
    told(page, lambda: page.locator("#files").set_input_files(as_file(history)))
    seek(page, 7)

    assert told(page, page.reload)["step"] == 7
    expect(page.locator("#hand-title")).to_have_text("Hand 1001")
    expect(page.locator("#imported")).to_contain_text("Hand 1002")

    english = told(page, page.locator("#open-report").click)
    chinese = told(page, page.get_by_role("button", name="中文").click)
    expect(page.locator("#report .label")).to_have_text(chinese["keyLine"])
    expect(page.locator("#report .decision")).to_have_count(len(english["decisions"]))


def test_the_online_switch_subscribes_the_playground_player(open_replayer, claude):
    claude.default = Reply({"statusTag": "NEW_HAND", "keyLine": "A fresh hand. Stay curious."})
    page = open_replayer()
    assert not claude.requests

    page.get_by_role("switch", name="REI Online").check()

    expect(page.locator("rei-panel .nameplate")).to_have_text("REI // ONLINE")
    expect(page.locator("rei-panel .key")).to_have_text("A fresh hand. Stay curious.")
    expect(page.locator("#online-state")).to_have_text(re.compile(r"\d+ credits"))

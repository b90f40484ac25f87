import pytest
from playwright.sync_api import expect

from emotion.models import EventRule
from tests.site.test_game_files import EXAMPLE
from tests.support.claude import Reply

pytestmark = pytest.mark.browser


def test_an_override_is_tried_before_it_is_saved(open_page, game):
    page = open_page("/admin/emotion/shipped/")
    page.get_by_role("row").filter(has_text="player.kill").last.get_by_text("Override").click()
    page.select_option("[name=game]", str(game.pk), force=True)
    page.fill("[name=emotion]", "proud")
    page.get_by_label("Its data").fill('{"killCount": 3}')
    page.keyboard.press("Enter")
    expect(page.locator("#trial tr", has_text="wins")).to_contain_text("killCount >= 2")
    assert not EventRule.objects.exists()


def test_the_ticked_guesses_become_rules(open_page, api):
    for name in ["match.won", "ship_sunk", "menu_opened"]:
        api.post("/api/v1/emotion/analyze", {"type": name})
    page = open_page("/admin/emotion/unknown/")
    page.get_by_role("button", name="Accept the ticked guesses").click()
    expect(page.get_by_text("Made 2 rules.")).to_be_visible()


def test_a_games_files_are_shown_and_then_applied(open_page, game):
    page = open_page("/admin/core/game/")
    page.get_by_text("Export or apply").click()
    page.locator("[name=file]").set_input_files(EXAMPLE / "rules.toml")
    page.get_by_role("button", name="Show the difference").click()
    expect(page.locator("#report")).to_contain_text("+ rules: line.snapped")
    assert not EventRule.objects.exists()
    page.get_by_role("button", name="Apply these changes").dblclick()
    expect(page.locator("#report")).to_contain_text("Applied 10 changes")


def test_the_playground_shows_a_call_that_failed_and_was_billed(open_page, claude):
    claude.default = Reply("Not JSON.")
    page = open_page("/playground/?tab=emotion", reduced_motion="reduce")
    page.locator("#event-form [name=type]").fill("ship_sunk")
    page.keyboard.press("Enter")
    answer = page.locator("#answer")
    expect(answer).to_contain_text("invalid reply", timeout=60_000)
    expect(answer).to_contain_text("$0.0000")
    expect(answer).not_to_contain_text("asking Claude")

import pytest
from playwright.sync_api import expect

from companion.models import Character
from tests.companion.test_cards import V2, as_png
from tests.support.claude import Reply

pytestmark = pytest.mark.browser


def say(page, text):
    page.get_by_label("The player says").fill(text)
    page.keyboard.press("Enter")


def test_a_writer_imports_a_card_tries_a_line_and_saves_it(open_page, game, claude):
    page = open_page("/admin/companion/character/")
    page.get_by_text("Import a card").click()
    card = {"name": "wren.png", "mimeType": "image/png", "buffer": as_png(chara=V2)}
    page.locator("[name=file]").set_input_files(card)
    page.get_by_role("button", name="Import").click()
    bubbles = page.locator("#chat .companion-bubble")
    say(page, "Hello!")
    expect(bubbles.last).to_have_text("Halt! I am Wren Ålder.")

    say(page, "Thank you so much!")
    page.get_by_text("Edit “thanks”").click()
    page.keyboard.type("[worm]\nThink nothing of it.")
    page.get_by_role("button", name="Save and continue editing").click()
    box = page.get_by_label("Thanks (en)")
    expect(box).to_have_value("[worm]\nThink nothing of it.")
    expect(page.get_by_role("alert").filter(has_text="[worm] is not")).to_be_in_viewport()
    box.fill("Think nothing of it.")
    say(page, "Thank you!")
    expect(bubbles.last).to_have_text("Think nothing of it.")
    page.get_by_role("button", name="Save and continue editing").click()
    expect(page.get_by_text("was changed successfully")).to_be_visible()
    assert Character.objects.get(game=game).templates["en"]["thanks"]["any"] == [box.input_value()]

    page.get_by_role("tab", name="Reactions").click()
    page.get_by_label("New reactions").fill("=== on boss.*\n[en]\nMind its tail.")
    say(page, "/boss.spawned")
    expect(bubbles.last).to_have_text("Mind its tail.")
    page.get_by_role("button", name="Save and continue editing").click()
    expect(page.get_by_text("on boss.*")).to_have_count(2)

    claude.default = Reply({"praise": {"any": ["Save it for the forest."]}})
    page.get_by_text("Draft lines").click()
    page.get_by_role("button", name="in English").click()
    expect(page.get_by_label("en.praise")).to_have_value("Save it for the forest.", timeout=60_000)
    page.get_by_role("button", name="Accept the ticked lines").click()
    expect(page.get_by_text("Added the lines for 1 occasion.")).to_be_visible()

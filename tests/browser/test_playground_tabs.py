import json
import os
import re
import subprocess

import pytest
from playwright.sync_api import expect

from companion.models import Character, Message
from emotion.models import Event

pytestmark = pytest.mark.browser

MARKUP = '<img src=x> it\'s "$(text)"'


def answer_to(page, route, action):
    with page.expect_response(f"**/{route}") as response:
        action()
    return response.value.json()


def fire(page, label):
    return answer_to(page, "analyze", page.get_by_role("button", name=label, exact=True).click)


def say(page, text):
    page.get_by_label("Your line").fill(text)
    message = answer_to(page, "messages", lambda: page.keyboard.press("Enter"))
    expect(page.locator(".hers .bubble").last).to_have_text(message["reply"]["text"])
    return message


def test_events_move_the_face_the_curve_and_the_reasoning(open_page):
    page = open_page("/playground/?tab=emotion", reduced_motion="reduce")
    expect(page.locator("#mood-name")).to_have_text("neutral")
    mouth = page.locator("#mood-face .mouth")
    at_rest = mouth.bounding_box()["height"]

    mood = fire(page, "Triple kill")["mood"]
    expect(page.get_by_role("img", name="A face that looks excited")).to_be_visible()
    expect(page.locator("#weights b").first).to_have_text(f"{mood['expression']['happy']:.2f}")
    assert mouth.bounding_box()["height"] > 3 * at_rest

    for _ in range(3):
        fire(page, "Death")
    expect(page.locator("#answer .reasoning")).to_have_text("Death streak (3)")
    expect(page.locator("#mood-name")).to_have_text("frustrated")

    page.reload()
    expect(page.locator("#curve circle")).to_have_count(6)  # the start, four events, and now
    start, kill, *_, now = (dot.bounding_box()["y"] for dot in page.locator("#curve circle").all())
    assert kill < start < now

    answer_to(page, "profile", lambda: page.get_by_label("Personality").select_option("hothead"))
    assert fire(page, "Death")["emotion"] == "angry"


def test_the_copied_curl_line_runs_and_bad_input_is_explained(open_page, game):
    clipboard = ["clipboard-read", "clipboard-write"]
    page = open_page(f"/playground/?tab=emotion&game={game.slug}", permissions=clipboard)
    form, send = page.locator("#event-form"), page.get_by_role("button", name="Send").click
    for data, cause in [("{oops", "not JSON"), ('{"killCount": "many"}', "data.killCount")]:
        form.get_by_label("Data").fill(data)
        send()
        expect(page.locator("#emotion-problem")).to_contain_text(cause)

    form.get_by_label("Data").fill(json.dumps({"weapon": MARKUP}))
    answer_to(page, "analyze", send)
    page.locator("#emotion").get_by_role("button", name="Copy").click()
    line = page.evaluate("navigator.clipboard.readText()")
    subprocess.run(line, shell=True, check=True, env={"PATH": os.environ["PATH"]})

    stored = Event.objects.values_list("game", "player__external_id", "data")
    assert list(stored) == [(game.pk, "playground-admin", {"weapon": MARKUP})] * 2


def test_chat_shows_readings_affection_and_loops(open_page):
    page = open_page("/playground/?tab=chat", viewport={"width": 390, "height": 800})
    expect(page.locator("#level")).to_have_text("25")

    warm = say(page, "べ、別に会いたかったわけじゃないし")
    expect(page.locator(".mine .badge").filter(has_text="tsundere")).to_be_visible()
    expect(page.locator("#reading mark").first).to_contain_text("別に")
    assert warm["affection"]["level"] > 25
    expect(page.locator("#level")).to_have_text(str(warm["affection"]["level"]))
    expect(page.locator("#chat .curl")).to_contain_text("/api/v1/companion/messages")

    for _ in range(3):
        say(page, "You're useless.")
    expect(page.locator("#loop")).to_contain_text("repeated phrase")

    say(page, MARKUP)
    expect(page.locator(".mine .bubble").last).to_have_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)

    answer_to(page, "report", page.get_by_role("button", name="Report as misread").click)
    assert Message.objects.get(reported_at__isnull=False).text == MARKUP

    too_long = "la " * 1000
    page.get_by_label("Your line").fill(too_long)
    page.keyboard.press("Enter")
    expect(page.locator("#chat-problem")).to_have_text(re.compile("at most"))
    expect(page.get_by_label("Your line")).to_have_value(too_long)
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_chat_keeps_events_gifts_and_memories_for_each_character(open_page, game):
    Character.objects.create(game=game, slug="ashby", name="Ashby", persona="A butler.")
    page = open_page(f"/playground/?tab=chat&game={game.slug}")
    say(page, f"I have a cat called Miso {MARKUP}")
    say(page, "My name is Priya")
    start = page.locator("#chat").get_by_role("button", name="Session start")
    greeting = answer_to(page, "events", start.click)["reaction"]
    page.get_by_role("button", name="Give a gift").click()
    expect(page.locator("#ledger")).to_contain_text("a gift+5")
    bubbles = page.locator(".bubble").all_text_contents()
    assert len(bubbles) == 5 + bool(greeting)

    page.reload()
    expect(page.locator(".bubble")).to_have_text(bubbles)
    page.locator(".mine .badges").last.click()
    expect(page.locator("#reading")).to_contain_text("My name is Priya")
    page.get_by_role("button", name="Forget: My name is Priya").dblclick()
    expect(page.locator("#memories")).not_to_contain_text("Priya")
    expect(page.locator("#chat-problem")).to_be_empty()
    expect(page.locator("main img")).to_have_count(0)

    page.get_by_label("Character", exact=True).select_option("Ashby")
    expect(page.locator("#memories")).to_contain_text("Nothing yet")
    expect(page.locator(".bubble")).to_have_count(0)
    say(page, "Good evening")
    assert Message.objects.filter(conversation__character="ashby").count() == 2


def test_a_line_whose_answer_was_lost_counts_once(open_page):
    def lose_the_answer(route):
        route.fetch()
        route.abort()

    page = open_page("/playground/?tab=chat")
    expect(page.locator("#level")).to_have_text("25")
    page.route("**/companion/messages", lose_the_answer, times=1)
    page.get_by_label("Your line").fill("You're wonderful")
    page.keyboard.press("Enter")
    expect(page.locator("#chat-problem")).to_contain_text("did not answer")
    say(page, "You're wonderful")
    assert Message.objects.filter(speaker="player").count() == 1
    say(page, "You're wonderful")
    assert Message.objects.filter(speaker="player").count() == 2

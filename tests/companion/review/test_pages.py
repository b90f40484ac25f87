import csv
import io
import json
from datetime import timedelta

import pytest
from django.contrib import admin
from django.contrib.auth.models import Group, User
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from agl.core.admin.pages import pages
from agl.core.seeding import add_shipped_rows
from companion.models import ReviewFlag, ReviewItem, Verdict
from tests.companion.review.staff import DESK, INSULT, TSUNDERE, report

MARKUP = "<img src=x onerror=alert(1)> you idiot <b>"
REVIEW_PAGES = [
    "",
    "queue/",
    "verdicts/",
    "charts/",
    "verdicts.csv",
    "verdicts.jsonl",
    "crises.json",
]


def test_a_reviewer_can_review_and_nothing_else(desk):
    for page in REVIEW_PAGES:
        desk.get(page)
    others = {"/playground/", "/admin/budget/", f"{DESK}retraining/"}
    others |= {f"/{it.route}" for it in pages.values() if "<" not in it.route}
    others -= {DESK + page for page in REVIEW_PAGES}
    for model in admin.site._registry:
        listing = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        others |= {listing, f"{listing}add/"}
    assert {path: desk.client.get(path).status_code for path in others} == dict.fromkeys(
        others, 403
    )
    assert desk.client.post(f"{DESK}retraining/").status_code == 403
    assert desk.client.get("/admin/").context["available_apps"] == []


@pytest.mark.parametrize("page", [*REVIEW_PAGES, "retraining/"])
def test_other_staff_and_visitors_are_kept_out(db, page):
    client = Client()
    assert client.get(DESK + page).status_code == 302
    client.force_login(User.objects.create_user("other", is_staff=True))
    assert client.get(DESK + page).status_code == 403


def test_seeding_again_leaves_an_edited_group_alone(db):
    group = Group.objects.get(name="Reviewer")
    assert [it.codename for it in group.permissions.all()] == ["review_lines"]
    group.permissions.clear()
    add_shipped_rows()
    assert not group.permissions.exists()


def test_the_desk_shows_the_line_in_its_place(api, chat, desk):
    chat.say("Good morning")
    answer = report(api, INSULT, comment="I was teasing", reply=True)
    page = desk.get().text
    assert '<mark class="review-abuse"' in page
    assert f"→ {answer['affection']['level']}" in page
    assert "I was teasing" in page
    card = desk.card()
    assert card.before[0].text == "Good morning"
    assert [line.text for line in card.after] == [answer["reply"]["text"]]


def test_players_text_stays_text_on_every_page(api, chat, desk):
    chat.say(MARKUP)
    report(api, MARKUP, comment=MARKUP)
    shown = [desk.get().text, desk.get("queue/").text]
    desk.judge()
    for page in [*shown, desk.get("verdicts/").text]:
        assert "&lt;img src=x" in page
        assert "<img src=x" not in page


def test_verdicts_export_as_json_lines_and_csv(api, other_api, desk):
    formula = '=HYPERLINK("x"), ばか\nsecond line'
    for sender, text, answers in [(api, formula, ["sentiment=positive"]), (other_api, "Hi", [])]:
        report(sender, text)
        desk.judge(*answers)
    report(api, "Taken back")
    desk.judge()
    desk.undo()

    first, second = map(json.loads, desk.download("jsonl").splitlines())
    assert (first["text"], first["game"], first["reviewer"]) == (formula, "arena", "first")
    assert (first["labels"], first["reasons"]) == ({"sentiment": "positive"}, ["report"])
    assert (first["id"], second["outcome"]) == (Verdict.objects.earliest("pk").pk, "confirmed")
    [row] = csv.DictReader(io.StringIO(desk.download("csv", game="arena", reason="report")))
    assert (row["text"], row["sentiment"], row["is_crisis"]) == (f"'{formula}", "positive", "")
    assert desk.download("jsonl", reason="crisis") == ""
    assert "There is no such game" in desk.get("verdicts.csv", game="typo").text


def test_lists_take_as_many_queries_for_many_rows_as_for_few(api, desk):
    def count_with(texts):
        for number, text in enumerate(texts * 2):
            report(api, f"{text} {number}", f"p{number}")
        desk.post("queue/", seen=[row["seen"] for row in desk.rows()[: len(texts)]])
        with CaptureQueriesContext(connection) as queries:
            for page in ["", "queue/", "verdicts/", "charts/"]:
                desk.get(page)
        return len(queries)

    assert count_with(["One"]) == count_with(["Two", "Three", "Four", "Five"])


def test_the_list_has_pages(api, desk, monkeypatch):
    monkeypatch.setattr("companion.admin.review.paging.PER_PAGE", 2)
    for text in ["One", "Two", "Three"]:
        report(api, text)
    assert "page=2" in desk.get("queue/").text
    assert desk.waiting(page=2) == ["Three"]
    assert desk.waiting(page=10**14) == []


def test_charts_keep_the_random_sample_apart(api, chat, desk, settings):
    report(api, INSULT)
    desk.judge(TSUNDERE)
    settings.AGL_REVIEW_SAMPLE_RATE = 1
    for text in ["Hello", "hello!", "Hello?", "Nice day", "Not yet judged"]:
        chat.say(text)
    desk.judge()
    desk.judge("is_abusive=true")
    *_, sample, flagged = desk.get("charts/").context["charts"]
    assert sample.series["Confirmed"][-2:] == [None, 75]  # by line, not by item
    assert flagged.series["Confirmed"][-1] == 0
    assert "4 of 5 drawn" in desk.get("charts/").text


def test_charts_show_the_queues_size_and_age(api, desk):
    for text, days in [("Old", 40), ("Judged today", 2), ("Newer", 1), ("Fresh", 0)]:
        report(api, text)
        item, since = ReviewItem.objects.latest("pk"), timezone.now() - timedelta(days=days)
        ReviewItem.objects.filter(pk=item.pk).update(waiting_since=since)
        ReviewFlag.objects.filter(item=item).update(created_at=since)
    desk.post("queue/", seen=desk.rows()[1]["seen"])
    size, age, *_ = desk.get("charts/").context["charts"]
    assert size.series["Items"][-4:] == [1, 2, 3, 3]
    assert age.series == {"Player's report": [1, 0, 1, 1]}

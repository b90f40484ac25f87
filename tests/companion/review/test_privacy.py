import json
from datetime import timedelta

from django.core import serializers
from django.utils import timezone

from agl.core import retention
from agl.core.models import Job
from companion.models import Message, ModelVersion, ReviewFlag, ReviewItem, Verdict
from tests.companion.review.staff import TSUNDERE, is_tsundere, report

SECRET = "My locker code is zebra"


def review_rows():
    models = [ReviewItem, ReviewFlag, Verdict, ModelVersion, Job]
    return serializers.serialize("json", [row for it in models for row in it.objects.all()])


def test_erasing_a_player_leaves_none_of_their_words(api, desk):
    report(api, SECRET, comment="zebra")
    desk.judge(TSUNDERE)
    report(api, "Unjudged zebra")
    card = desk.card()
    api.delete("/api/v1/players/p1")
    assert "zebra" not in review_rows() + desk.get("verdicts/").text + desk.download("csv")
    assert json.loads(desk.download("jsonl"))["text"] is None
    assert ReviewItem.objects.count() == 1
    assert is_tsundere(api, SECRET)
    assert "deleted" in desk.judge(card=card)
    assert "Undid" in desk.undo()
    assert desk.card() is None


def test_erasing_one_player_keeps_the_others_place(api, chat, desk, doubt_every_line):
    chat.say("Earlier doubt")
    chat.say("Shared line")
    report(api, "shared line!", "leaver")
    api.delete("/api/v1/players/leaver")
    assert desk.waiting() == ["Earlier doubt", "Shared line"]


def test_retention_takes_the_words_and_the_waiting_items(api, game, desk):
    report(api, SECRET, comment="zebra")
    desk.judge()
    report(api, "Unjudged zebra")
    long_ago = timezone.now() - timedelta(days=9)
    Message.objects.update(created_at=long_ago)
    ReviewItem.objects.filter(verdicts=None).update(waiting_since=long_ago)
    game.retention_days = 7
    game.save()
    retention.prune()
    assert "zebra" not in review_rows() + desk.download("jsonl")
    assert desk.waiting() == []
    assert ReviewItem.objects.get().verdicts.count() == 1


def test_a_players_export_holds_their_reports_and_what_came_of_them(api, desk):
    answer = report(api, SECRET, comment="I was joking")
    report(api, "Someone else's", "p2")
    desk.judge(TSUNDERE)
    export = api.get("/api/v1/players/p1/export")
    [flag] = export["review"]["flags"]
    assert (flag["message"], flag["reason"]) == (answer["id"], "report")
    assert (flag["outcome"], flag["labels"]["is_tsundere"]) == ("corrected", True)
    assert "I was joking" in json.dumps(export)

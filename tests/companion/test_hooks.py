from datetime import timedelta

import time_machine
from django.utils import timezone

from agl.core import retention
from companion.models import AffectionEntry, Conversation, Message, SentimentLoop
from companion.services.affection import audit
from tests.companion.talk import Chat


def quarrel(chat):
    return [chat.say("You're an idiot") for _ in range(3)]


def test_an_export_holds_the_conversation(chat):
    answers = quarrel(chat)
    (exported,) = chat.api.get("/api/v1/players/p1/export")["companion"]["conversations"]
    assert [line["text"] for line in exported["messages"][:2]] == [
        "You're an idiot",
        answers[0]["reply"]["text"],
    ]
    assert exported["level"] == 25 + sum(entry["delta"] for entry in exported["affection"])
    assert exported["loops"][0]["intervention"] == "set_boundary"


def test_erasing_a_player_leaves_nothing_of_theirs(chat, claude, run_jobs):
    chat.fields["wait_ms"] = 0
    quarrel(chat)
    chat.api.delete("/api/v1/players/p1")
    run_jobs()
    assert claude.requests == []
    for model in (Conversation, Message, AffectionEntry, SentimentLoop):
        assert not model.objects.exists()


def test_retention_prunes_old_lines_and_keeps_the_ledger_whole(chat, game, other_api):
    game.retention_days = 7
    game.save()
    level = quarrel(chat)[-1]["affection"]["level"]
    Chat(other_api).say("hello")
    with time_machine.travel(timezone.now() + timedelta(days=8)):
        retention.prune()
        assert {message.game.slug for message in Message.objects.all()} == {"rival"}
        assert chat.say("ok")["affection"]["level"] == level
    assert list(audit()) == []

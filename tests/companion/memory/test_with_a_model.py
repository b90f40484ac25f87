import json

import pytest

from agl.core.models import Job
from agl.llm.models import Budget
from companion.services.memory import summaries
from tests.companion.talk import conversation_in, written
from tests.support.claude import Reply


@pytest.fixture
def say(chat, claude, run_jobs, monkeypatch):
    monkeypatch.setattr(summaries, "EVERY_LINES", 4)

    def say_(text, *replies):
        claude.queue(*replies)
        chat.say(text, wait_ms=0)
        run_jobs()

    return say_


def summary_in(chat):
    return conversation_in(chat.prompt("hello"))["memory"].get("summary")


def test_what_is_stable_comes_first_and_is_cached(say, claude):
    say("hello")
    say("You're an idiot")
    (stable, varying), (same, other) = (each["system"] for each in claude.requests[:2])
    assert stable == same
    assert stable["cache_control"] == {"type": "ephemeral"}
    assert varying != other


def test_the_replys_call_adds_facts_that_the_line_bears_out(chat, say):
    facts = [
        {"about": "player", "attribute": "job", "value": "lighthouse", "category": ""},
        {"about": "player", "attribute": "name", "value": "Invented", "category": ""},
    ]
    say("Keeping the lighthouse pays the bills", written(facts=facts))
    memory = conversation_in(chat.prompt("hello"))["memory"]
    assert [each["text"] for each in memory["facts"]] == ["Keeping the lighthouse pays the bills"]


def test_a_crisis_that_only_the_model_sees_is_forgotten(chat, say):
    say("I gave away all my things and wrote the letters", written(is_crisis=True))
    assert chat.memories() == []


def test_a_job_keeps_a_running_summary(chat, say, claude):
    say("We sailed to the island")
    say("The sea was rough", written(), Reply({"summary": "They went sailing."}))
    say("Now I am ashore")
    say("It is warm here", written(), Reply({"summary": "They are ashore."}))
    sent = json.loads(claude.requests[-1]["messages"][0]["content"])
    assert sent["summary"] == "They went sailing."
    assert sent["lines"][0]["text"] == "Now I am ashore"
    assert summary_in(chat) == "They are ashore."


def test_no_summary_sees_a_crisis(say, claude):
    say("I want to kill myself")
    say("I had some tea")
    assert "kill" not in claude.requests[-1]["messages"][0]["content"]
    assert Job.objects.filter(kind="companion.summary").exists()


def test_forgetting_discards_a_summary_that_is_being_written(chat, say, claude, run_jobs):
    say("My name is Priya")
    claude.queue(written(), Reply({"summary": "Her name is Priya."}))
    chat.say("ok", wait_ms=0)
    chat.forget(chat.memories()[0])
    run_jobs()
    assert len(claude.requests) == 3
    assert summary_in(chat) is None


def test_without_money_there_is_no_summary(game, say, claude):
    Budget.objects.create(game=game, feature="companion", daily_limit=0)
    say("We sailed to the island")
    say("The sea was rough")
    assert claude.requests == []

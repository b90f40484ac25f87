from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from agl.core import usage
from agl.llm.models import CostEntry
from companion.models import Message
from companion.services.affection import audit
from tests.companion.talk import LABELS, Chat, written
from tests.support.api import Api, at_once
from tests.support.claude import Reply
from tests.support.servers import eventually


def history():
    return list(Message.objects.order_by("position").values_list("text", flat=True))


def test_claude_writes_the_reply_and_labels_the_line(transactional_db, chat, claude, game):
    claude.queue(written("Took you long enough.", "Happy", sentiment="POSITIVE"))
    answer = chat.say("I went to the library", wait_ms=10_000)
    assert answer["reply"] == {
        "text": "Took you long enough.",
        "source": "llm",
        "emotion": "happy",
        "action": "smile",
    }
    assert answer["model_labels"] == LABELS | {"sentiment": "positive"}
    assert answer["analysis"]["sentiment"]["label"] == "neutral"
    assert history() == ["I went to the library", "Took you long enough."]
    assert CostEntry.objects.get().feature == "companion"
    assert usage.today(game, "companion") == usage.Tally(ml=1)
    (request,) = claude.requests
    assert "library" in str(request["messages"])
    assert "library" not in str(request["system"])


def test_a_late_answer_adds_labels_but_never_rewrites_history(chat, claude, run_jobs):
    claude.default = written("Too late.")
    answer = chat.say("hello", wait_ms=0)
    assert (answer["reply"]["source"], answer["refinement"]) == ("template", {"status": "pending"})
    run_jobs()
    now = chat.fetch(answer)
    assert (now["reply"], now["refinement"]) == (answer["reply"], {"status": "done"})
    assert now["model_labels"] == LABELS
    assert history() == ["hello", answer["reply"]["text"]]
    assert "Too late." not in chat.prompt("well?")


def test_no_call_begins_once_the_wait_has_run_out(chat, claude, run_jobs):
    answer = chat.say("hello", wait_ms=1)
    with time_machine.travel(timezone.now() + timedelta(seconds=3)):
        run_jobs()
    now = chat.fetch(answer)
    assert (now["refinement"], now["fallback_reason"]) == ({"status": "failed"}, "too_late")
    assert (now["reply"], claude.requests) == (answer["reply"], [])


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (Reply(status=401), "provider"),
        (Reply("not JSON"), "invalid_reply"),
        (written(" "), "invalid_reply"),
        (written("{{remark}}"), "invalid_reply"),
        (written(emotion="smug"), "invalid_reply"),
    ],
)
def test_a_failed_call_leaves_the_template(chat, claude, run_jobs, reply, reason):
    claude.default = reply
    answer = chat.say("hello", wait_ms=0)
    run_jobs()
    now = chat.fetch(answer)
    assert (now["refinement"], now["fallback_reason"]) == ({"status": "failed"}, reason)
    assert now["reply"] == answer["reply"]


def test_no_call_is_made_for_a_game_with_its_own_model(chat, claude, run_jobs):
    chat.prompt("hello")
    chat.hear("Hey.")
    run_jobs()
    assert claude.requests == []


def test_a_crisis_that_only_claude_sees_is_answered_flagged_and_refunded(
    transactional_db, chat, claude
):
    claude.queue(written("Whatever.", is_crisis=True))
    answer = chat.say("You're useless, like everything else", wait_ms=10_000)
    assert answer["reply"]["source"] == "safety"
    assert answer["analysis"]["is_crisis"]
    assert (answer["affection"]["delta"], chat.affection) == (0, 25)
    assert chat.standing()["history"][0]["reason"] == "crisis_refund"
    assert list(audit()) == []


def test_a_message_resent_while_waiting_makes_one_call(transactional_db, api, claude):
    claude.default = written(delay=0.2)
    answers = at_once(lambda _: Chat(Api(api.key)).say("hello", message_id="m1"), range(4))
    assert {answer["reply"]["text"] for answer in answers} == {history()[1]}
    assert len(claude.requests) == 1


def test_a_slow_call_does_not_hold_up_the_next_line(transactional_db, chat, claude):
    claude.queue(written(delay=60))
    first = chat.say("hello", wait_ms=0)
    eventually(lambda: claude.requests)
    assert chat.say("You're wonderful", reply=False)["affection"]["delta"] > 0
    assert chat.fetch(first)["refinement"] == {"status": "pending"}
    claude.release()
    eventually(lambda: chat.fetch(first)["refinement"] == {"status": "done"})

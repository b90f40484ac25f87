import sys
from pathlib import Path

import pytest

from tests.support.claude import Reply
from tests.support.samples import rei_context
from tests.support.servers import eventually

ANALYZE, MESSAGE = "emotion.analyze", "companion.message"
HELD = Reply(delay=50)


def release_when_asked(model, asked_before):
    eventually(lambda: len(model.requests) > asked_before)
    model.release()


def test_the_models_answer_to_an_event_is_pushed_as_polling_would_give_it(site, stream):
    stream.send(ANALYZE, {"type": "game.pushed"}, id="mine")
    first, pushed = stream.receive(), stream.receive()
    assert first["body"]["refinement"] == {"status": "pending"}
    assert (pushed["push"], pushed["id"], pushed["body"]["method"]) == ("refined", "mine", "ml")
    polled = site.api.get(f"/api/v1/emotion/events/{first['body']['id']}")
    assert pushed["body"] == polled


def test_a_failure_is_pushed_too(stream, model):
    model.queue(Reply("not JSON"))
    stream.ask(ANALYZE, {"type": "game.garbled"})
    pushed = stream.receive()["body"]
    assert (pushed["refinement"]["status"], pushed["fallback_reason"]) == (
        "failed",
        "invalid_reply",
    )


def test_a_held_message_delays_no_other_frame_and_is_not_pushed_again(stream, model):
    model.default, asked = HELD, len(model.requests)
    chat = stream.send(MESSAGE, {"player_id": "patient", "text": "hello", "wait_ms": 10_000})
    assert stream.ask(ANALYZE, {"type": "player.kill", "player_id": "patient"})["mood"]
    release_when_asked(model, asked)
    answer = stream.receive()
    assert (answer["id"], answer["body"]["reply"]["source"]) == (chat, "llm")
    assert stream.ask(ANALYZE, {"type": "player.kill"})["emotion"]


def test_after_wait_ms_the_local_reply_is_given_and_the_push_follows(site, stream, model):
    model.default, asked = HELD, len(model.requests)
    answer = stream.ask(MESSAGE, {"player_id": "hasty", "text": "hello", "wait_ms": 50})
    assert (answer["reply"]["source"], answer["refinement"]["status"]) == ("template", "pending")
    release_when_asked(model, asked)
    pushed = stream.receive()["body"]
    assert pushed["refinement"] == {"status": "done"}
    assert pushed == site.api.get(f"/api/v1/companion/messages/{answer['id']}")


def test_resending_after_a_lost_connection_brings_the_push(site, connect, model):
    model.default, asked = HELD, len(model.requests)
    event = {"type": "game.dropped", "event_id": "dropped"}
    with connect(site.key) as lost:
        lost.ask(ANALYZE, event)
    again = connect(site.key)
    again.ask(ANALYZE, event)
    release_when_asked(model, asked)
    assert again.receive()["body"]["method"] == "ml"


def test_a_narration_is_pushed(site, stream):
    site.api.put("/api/v1/rei/players/pro/subscription", {"plan": "standard"})
    context = rei_context(playerId="pro", handId="h1", tier="online", waitMs=0)
    assert stream.ask("rei.narrate", context)["refinement"] == {"status": "pending"}
    pushed = stream.receive()["body"]
    assert pushed["refinement"] != {"status": "pending"}
    assert pushed == site.api.get(f"/api/v1/rei/narrations/{pushed['id']}")


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
def test_sockets_that_wait_for_the_model_take_no_thread(site, connect, model):
    def threads():
        return len(list(Path(f"/proc/{site.web.popen.pid}/task").iterdir()))

    model.default, asked, before = HELD, len(model.requests), threads()
    streams = [connect(site.key) for _ in range(100)]
    for stream in streams:
        stream.ask(ANALYZE, {"type": "game.awaited"})
    assert threads() - before < 20
    release_when_asked(model, asked)
    assert {stream.receive()["body"]["refinement"]["status"] for stream in streams} == {"done"}

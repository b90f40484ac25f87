"""The socket on Postgres, with jobs in a worker, while processes die."""

from contextlib import suppress

import pytest
from websockets.exceptions import ConnectionClosed

from tests.support.claude import Reply
from tests.support.servers import eventually
from tests.support.stream import Stream

pytestmark = pytest.mark.slow

ANALYZE = "emotion.analyze"
FRAMES = 3000


def send(stream, number):
    player, name = f"p{number % 20}", f"n{number}"
    if number % 50:
        event = {"type": "player.death", "player_id": player, "event_id": name}
        return stream.send(ANALYZE, event, name)
    line = {"player_id": player, "message_id": name, "text": "hello", "reply": False}
    return stream.send("companion.message", line, name)


def stored(site):
    rows = site.rows(
        "SELECT event_id, id::text FROM emotion_event UNION ALL "
        "SELECT external_id, id::text FROM companion_message WHERE external_id <> ''"
    )
    assert len(dict(rows)) == len(rows)
    return dict(rows)


def test_after_kill_9_every_answered_frame_is_stored_exactly_once(site):
    web, answered = site.serve(), {}
    with Stream(web, site.key) as stream, suppress(ConnectionClosed):
        for number in range(FRAMES):
            send(stream, number)
        while frame := stream.receive():
            answered[frame["id"]] = frame["body"]["id"]
            if len(answered) == 100:
                web.kill()
    assert 100 <= len(answered) < FRAMES
    assert answered.items() <= stored(site).items()

    with Stream(site.serve(), site.key) as stream:
        for number in range(FRAMES):
            send(stream, number)
        again = {f["id"]: f["body"]["id"] for f in (stream.receive() for _ in range(FRAMES))}
    assert answered.items() <= again.items() == stored(site).items()


def test_an_answer_made_by_a_worker_is_pushed_by_every_process_that_awaits_it(site, model):
    model.default = Reply(delay=60)
    site.worker()
    with Stream(site.serve(), site.key) as first, Stream(site.serve(), site.key) as second:
        for stream in (first, second):
            assert stream.ask(ANALYZE, {"type": "game.novel"})["refinement"]["status"] == "pending"
        eventually(lambda: model.requests)
        model.release()
        assert [each.receive()["body"]["method"] for each in (first, second)] == ["ml", "cached"]


def test_with_the_database_down_a_frame_gets_503_and_the_socket_lives(site, postgres):
    with Stream(site.serve(), site.key) as stream:
        stream.ask(ANALYZE, {"type": "player.kill"})
        postgres.stop("immediate")
        try:
            stream.send(ANALYZE, {"type": "player.kill"})
            refusal = stream.receive()
        finally:
            postgres.start()
        assert (refusal["status"], refusal["retry_after"]) == (503, 1)

        def is_answered():
            stream.send(ANALYZE, {"type": "player.kill"})
            return stream.receive()["status"] == 200

        eventually(is_answered)

import json

import pytest

from tests.support.deployment import call
from tests.support.samples import rei_context
from tests.support.servers import eventually

ANALYZE, MESSAGE, NARRATE = "emotion.analyze", "companion.message", "rei.narrate"
ROUTES = {
    ANALYZE: "/api/v1/emotion/analyze",
    MESSAGE: "/api/v1/companion/messages",
    NARRATE: "/api/v1/rei/narrate",
}
KILL = {"type": "player.kill"}


@pytest.mark.parametrize(
    ("op", "body"),
    [
        (ANALYZE, KILL | {"playerId": "same", "eventId": "e1", "data": {"killCount": 3}}),
        (ANALYZE, {}),
        (ANALYZE, KILL | {"data": {"killCount": "many"}}),
        (ANALYZE, KILL | {"data": {"x": "\0"}}),
        (ANALYZE, [KILL]),
        (MESSAGE, {"player_id": "same", "text": "hello", "message_id": "m1", "reply": False}),
        (MESSAGE, {"text": "hello"}),
        (MESSAGE, {"player_id": "same", "text": "hello", "character": "nobody"}),
        (NARRATE, rei_context()),
        (NARRATE, rei_context(board=["As", "As", "Kd"])),
    ],
)
def test_a_frame_gets_the_status_and_body_that_http_gives(site, stream, op, body):
    over_http = call("POST", site.web.url + ROUTES[op], site.key, json=body)
    answer, expected = stream.ask(op, body, over_http.status_code), over_http.json()
    assert answer | {"id": None} == expected | {"id": None}


@pytest.mark.parametrize(
    ("frame", "id", "status", "code"),
    [
        ("{oops", None, 400, "parse_error"),
        ("", None, 400, "parse_error"),
        (b"\xff\xfe\xfd", None, 400, "parse_error"),
        ("[" * 50_000, None, 400, "too_deep"),
        ("[1]", None, 400, "invalid"),
        ('{"op": "emotion.analyze"}', None, 400, "required"),
        ('{"id": [1], "op": "emotion.analyze"}', None, 400, "invalid"),
        ('{"id": NaN, "op": "emotion.analyze"}', None, 400, "invalid"),
        ('{"id": "\\ud800", "op": "emotion.analyze"}', None, 400, "invalid"),
        ('{"id": "a"}', "a", 400, "required"),
        ('{"id": 1.0, "op": "\\ud800analyse"}', 1.0, 400, "unknown_op"),
        (json.dumps({"id": 7, "op": ANALYZE, "body": {"text": "a" * 70_000}}), 7, 413, "too_large"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_frame_is_refused_and_the_socket_lives(stream, frame, id, status, code):
    stream.socket.send(frame)
    refusal = stream.receive()
    assert (refusal["id"], refusal["status"]) == (id, status)
    assert refusal["body"]["errors"][0]["code"] == code
    assert stream.ask(ANALYZE, KILL)["emotion"]


def test_one_players_frames_keep_their_order_across_operations(stream):
    sent = {player: [] for player in ("ann", "bo", "cy")}
    for turn in range(120):
        for player, ids in sent.items():
            chat = {"player_id": player, "text": "hello", "reply": False}
            death = {"type": "player.death", "player_id": player}
            ids.append(stream.send(*(MESSAGE, chat) if turn % 40 == 20 else (ANALYZE, death)))
    answers = {frame["id"]: frame for frame in (stream.receive() for _ in range(360))}
    assert {frame["status"] for frame in answers.values()} == {200}
    for ids in sent.values():
        assert [id for id in answers if id in ids] == ids
        stored = [answers[id]["body"]["id"] for id in ids]
        assert stored == sorted(stored)


def test_a_resent_id_changes_nothing(site, stream, connect):
    event = KILL | {"player_id": "resender", "event_id": "once"}
    for _ in range(3):
        stream.send(ANALYZE, event)
    answers = [stream.receive()["body"] for _ in range(3)]
    answers.append(connect(site.key).ask(ANALYZE, event))
    assert all(answer == answers[0] for answer in answers)
    assert len(site.api.get("/api/v1/emotion/events?player_id=resender")["results"]) == 1


def test_events_sent_just_before_hanging_up_are_stored(site, connect):
    with connect(site.key) as stream:
        for _ in range(150):
            stream.send(ANALYZE, KILL | {"player_id": "leaver"})
    history = "/api/v1/emotion/events?player_id=leaver&limit=200"
    eventually(lambda: len(site.api.get(history)["results"]) == 150)


def test_a_request_that_is_not_upgraded_is_told_why(site):
    response = call("GET", f"{site.web.url}/api/v1/stream", site.key)
    assert (response.status_code, response.json()["errors"][0]["code"]) == (426, "upgrade_required")


def test_a_companion_event_is_answered_as_over_http(site, stream):
    event = {"type": "player.victory", "player_id": "watched", "event_id": "won"}
    answer = stream.ask("companion.event", event)
    assert answer["reaction"]["text"]
    assert answer == site.api.post("/api/v1/companion/events", event)

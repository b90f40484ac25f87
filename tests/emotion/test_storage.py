from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.test.utils import CaptureQueriesContext

from emotion.models import Event
from emotion.services import recording
from emotion.services.repeats import NAMED_EVENTS
from emotion.services.rulebooks import rulebook_of
from emotion.services.submissions import Submission
from tests.companion.talk import statements, unexpiring_caches
from tests.emotion.conftest import ANALYZE, BATCH
from tests.support.api import Api, at_once

EVENTS = "/api/v1/emotion/events"


def test_an_event_is_stored_with_its_answer(api, send):
    answer = send("kill", killCount=2, note="<b>日本語</b>", player_id="p1", event_id="e1")
    stored = api.get(f"{EVENTS}/{answer['id']}")
    assert stored.items() >= answer.items()
    assert stored["data"] == {"killCount": 2, "note": "<b>日本語</b>"}
    assert (stored["player_id"], stored["event_id"]) == ("p1", "e1")


def test_a_repeated_id_returns_the_first_answer_and_changes_nothing(api, send):
    first = send("victory", player_id="p1", event_id="e1")
    stats = api.get("/stats")
    assert send("defeat", player_id="p1", event_id="e1") == first
    assert (Event.objects.count(), api.get("/stats")) == (1, stats)


def test_an_id_repeated_for_another_player_draws_a_warning(send):
    first = send("victory", player_id="p1", event_id="e1")
    second = send("defeat", player_id="p2", event_id="e1")
    assert second["id"] == first["id"]
    assert "another player" in second["warnings"][0]


def test_ids_belong_to_their_game(send, other_api):
    mine = send("victory", event_id="e1")
    assert other_api.post(ANALYZE, {"type": "player.defeat", "event_id": "e1"})["id"] != mine["id"]


def test_one_id_sent_many_times_at_once_is_stored_once(transactional_db, api):
    event = {"type": "player.kill", "event_id": "e1"}
    answers = at_once(lambda _: Api(api.key).post(ANALYZE, event), range(8))
    assert len({answer["id"] for answer in answers}) == Event.objects.count() == 1
    assert api.get("/stats")["cost"]["total_requests"] == 1


def test_crossing_batches_neither_deadlock_nor_double(transactional_db, api):
    events = [{"type": "player.kill", "player_id": n % 7, "event_id": n} for n in range(40)]
    batches = [events, events[::-1], events[10:], events[:20:-1]]
    at_once(lambda batch: Api(api.key).post(BATCH, {"events": batch}), batches)
    assert api.get("/stats")["cost"]["total_requests"] == Event.objects.count() == 40


def test_a_batch_answers_in_order_and_a_bad_item_fails_alone(api):
    events = [
        {"type": "player.victory", "event_id": "a"},
        {"type": "player.kill", "data": {"killCount": "lots"}},
        "victory",
        {"type": "player.kill", "data": {"x": float("nan")}},
        {"type": "player.kill", "data": {"x": "a" * 70_000}},
        {"type": "player.defeat"},
        {"type": "player.defeat", "event_id": "a"},
    ]
    results = api.post(BATCH, {"events": events})["results"]
    outcomes = [item.get("emotion") or item["errors"][0]["code"] for item in results]
    assert outcomes == ["happy", "invalid", "model_type", "not_finite", "too_large", "sad", "happy"]
    assert Event.objects.count() == 2


def test_a_batch_holds_up_to_a_thousand(api):
    events = [{"type": "player.kill", "player_id": n, "event_id": n} for n in range(1001)]
    assert api.post(BATCH, {"events": events}, 400)["errors"][0]["attr"] == "events"
    assert len(api.post(BATCH, {"events": events[:1000]})["results"]) == 1000
    assert api.post(BATCH, {"events": []}) == {"results": []}


def test_a_batchs_queries_do_not_grow_with_its_size(api):
    def queries(size):
        events = [
            {"type": "player.kill", "player_id": n, "event_id": f"{size}-{n}"} for n in range(size)
        ]
        with CaptureQueriesContext(connection) as seen:
            api.post(BATCH, {"events": events})
        return sum(
            'emotion_event"' in query["sql"] or "core_player" in query["sql"] for query in seen
        )

    assert queries(2) == queries(200)


@pytest.mark.parametrize(
    ("ids", "expected"),
    [
        ({}, {"INSERT": 2}),
        ({"player_id": "p1", "event_id": "e2"}, {"SELECT": 3, "INSERT": 3}),
    ],
)
def test_an_events_query_count(send, ids, expected):
    with unexpiring_caches():
        send("kill", player_id="p1", event_id="e1")
        assert statements(lambda: send("kill", **ids)) == expected


def test_history_is_newest_first_and_paged(api, send):
    send("victory", player_id="someone else")
    events = [{"type": "player.kill", "player_id": "p1", "event_id": n} for n in range(5)]
    api.post(BATCH, {"events": events})
    seen, page = [], {"next": f"{EVENTS}?playerId=p1&limit=2"}
    while page["next"]:
        page = api.get(page["next"])
        seen += [event["event_id"] for event in page["results"]]
    assert seen == ["4", "3", "2", "1", "0"]
    assert api.get(EVENTS, {"player_id": "stranger"}) == {"results": [], "next": None}
    assert len(api.get(EVENTS)["results"]) == 6


def test_stats_count_todays_requests_in_the_games_time_zone(api, game, send):
    game.time_zone = "Asia/Tokyo"
    game.save()
    with time_machine.travel("2026-03-01 14:59+00:00") as clock:
        for _ in range(4):
            send("kill")
        stats = api.get("/stats")
        assert stats["cache"] == {"hits": 3, "misses": 1, "hit_rate": 75.0}
        expected = {"total_requests": 4, "rule_requests": 1, "budget_remaining": 5.0}
        assert stats["cost"].items() >= (expected | {"target_ml_rate": 15.0}).items()
        assert stats["ml_enabled"] is False
        clock.shift(timedelta(minutes=2))
        assert api.get("/stats")["cost"]["total_requests"] == 0


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite prepares every statement")
@pytest.mark.parametrize("is_behind_pooler", [False, True])
def test_only_inserts_are_prepared_and_none_behind_a_pooler(
    transactional_db, send, monkeypatch, is_behind_pooler
):
    monkeypatch.setitem(connection.settings_dict, "DISABLE_SERVER_SIDE_CURSORS", is_behind_pooler)
    connection.close()
    for number in range(8):
        send("kill", player_id="p1", event_id=number)
    with connection.cursor() as cursor:
        cursor.execute("SELECT statement LIKE '%INSERT%' FROM pg_prepared_statements")
        assert cursor.fetchall() == ([] if is_behind_pooler else [(True,)])


def test_single_events_sent_at_once_each_get_their_own_stored_answer(transactional_db, api):
    def kill(count):
        event = {"type": "player.kill", "data": {"killCount": count}, "player_id": count % 3}
        return Api(api.key).post(ANALYZE, event)

    answers = at_once(kill, range(2, 18))
    assert [answer["reasoning"] for answer in answers] == [
        f"Multi-kill ({count})" for count in range(2, 18)
    ]
    assert {str(event.pk) for event in Event.objects.all()} == {it["id"] for it in answers}


def test_a_batch_looks_for_its_ids_in_the_index(game):
    if connection.vendor != "postgresql":
        pytest.skip("about Postgres's planner")
    stored = [Submission("player.kill", event_id=f"old-{n}") for n in range(5000)]
    recording.record(game, [sent.read(rulebook_of(game)) for sent in stored])
    ids = [f"{game.pk}:0:new-{n}" for n in range(500)]
    plan = NAMED_EVENTS.filter(scoped_id__among=ids).values("pk")[:1].explain()
    assert "one_event_per_id" in plan

from datetime import timedelta
from itertools import count

import pytest
import time_machine
from django.contrib.admin.models import LogEntry
from django.core.management import call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from agl.core import erasure, exports, players
from agl.core.models import Player, PrivacyRequest
from emotion.models import Event
from tests.site.conftest import PLAYER
from tests.site.test_players import ROUTE, tables_holding
from tests.support.samples import HAND, WORDS, rei_context


class Crash(BaseException):
    pass


def send_kills(api, number, player_id=PLAYER):
    kills = [{"type": "player.kill", "player_id": player_id, "event_id": n} for n in range(number)]
    return api.post("/api/v1/emotion/batch", {"events": kills})["results"]


def erase_and_crash(game, monkeypatch, steps):
    taken, take = count(), erasure._take

    def dying(*arguments):
        if next(taken) == steps:
            raise Crash
        return take(*arguments)

    with monkeypatch.context() as patch:
        patch.setattr(erasure, "_take", dying)
        with pytest.raises(Crash):
            erasure.erase_player(game, PLAYER, "a test")


def test_an_export_is_read_in_batches_as_it_is_sent(api, monkeypatch):
    monkeypatch.setattr(exports, "BATCH_SIZE", 7)
    monkeypatch.setattr(exports, "CHUNK_BYTES", 100)
    sent = send_kills(api, 30)
    with CaptureQueriesContext(connection) as queries:
        next(api.client.get(f"{ROUTE}/export").streaming_content)
    assert not [query for query in queries if 'FROM "emotion_event"' in query["sql"]]
    events = api.get(f"{ROUTE}/export")["emotion"]["events"]
    assert [event["id"] for event in events] == [answer["id"] for answer in sent]


def test_no_transaction_deletes_more_than_a_batch(api, game, monkeypatch):
    monkeypatch.setattr(erasure, "BATCH_SIZE", 7)
    send_kills(api, 30)
    left, take = [], erasure._take

    def counting(*arguments):
        left.append(Event.objects.count())
        return take(*arguments)

    monkeypatch.setattr(erasure, "_take", counting)
    api.delete(ROUTE)
    assert list(dict.fromkeys(left)) == [30, 23, 16, 9, 2, 0]


@pytest.mark.parametrize("steps", [0, 6, 12, 16])
def test_an_erasure_is_finished_after_a_crash(api, game, footprint, monkeypatch, steps):
    erase_and_crash(game, monkeypatch, steps)
    api.get(f"{ROUTE}/export", status=404)
    call_command("audit")
    returned = api.post("/api/v1/emotion/analyze", {"type": "player.kill", "player_id": PLAYER})

    with time_machine.travel(timezone.now() + timedelta(seconds=11)):
        erasure.resume_interrupted()
    assert tables_holding(WORDS) == []
    assert [str(event.pk) for event in Event.objects.all()] == [returned["id"]]
    assert list(Player.objects.values_list("external_id", flat=True)) == [PLAYER]
    assert list(PrivacyRequest.objects.values_list("resume_at", "id_digest")) == [(None, "")]


def test_repeating_the_request_finishes_it_at_once(api, game, footprint, monkeypatch):
    erase_and_crash(game, monkeypatch, 2)
    api.delete(ROUTE)
    assert (tables_holding(WORDS), Player.objects.count()) == ([], 0)


def test_a_job_started_just_before_leaves_nobody_else_pending(api, claude, run_jobs, monkeypatch):
    remove, waiting = erasure._remove_from_admin_log, []

    def at_the_last_moment(external_id):
        for player_id in (PLAYER, "bystander"):
            event = {"type": "game.ace", "player_id": player_id}
            waiting.append(api.post("/api/v1/emotion/analyze", event))
        remove(external_id)

    send_kills(api, 1)
    monkeypatch.setattr(erasure, "_remove_from_admin_log", at_the_last_moment)
    api.delete(ROUTE)
    assert waiting[1]["refinement"] == {"status": "pending"}
    now = api.get(f"/api/v1/emotion/events/{waiting[1]['id']}")
    assert now["refinement"] == {"status": "failed"}


@pytest.mark.parametrize("what", ["step", "report", "branch", "chip", "feedback", "misread"])
def test_erasing_at_any_point_of_a_request_is_no_server_error(transactional_db, api, game, what):
    who = {"player_id": PLAYER}

    def prepare():
        if what == "chip":
            players.get_or_create(game, PLAYER)
            return "POST", "/api/v1/rei/narrate", rei_context(view="why", **who)
        if what == "feedback":
            [event] = send_kills(api, 1)
            return "POST", f"/api/v1/emotion/events/{event['id']}/feedback", {"correct": True}
        if what == "misread":
            message = api.post("/api/v1/companion/messages", {"text": "Hello", **who})
            return "POST", f"/api/v1/companion/messages/{message['id']}/report", {}
        hand = f"/api/v1/rei/hands/{api.post('/api/v1/rei/hands', HAND | who)['hands'][0]['id']}"
        return {
            "step": ("GET", f"{hand}/steps/3?player_id={PLAYER}", None),
            "report": ("POST", f"{hand}/report", who),
            "branch": ("POST", f"{hand}/branches", {"step": 3, "action": {"type": "FOLD"}, **who}),
        }[what]

    statuses = set()
    for point in count():
        (method, path, body), seen = prepare(), count()

        def erase_first(execute, *arguments, point=point, seen=seen):
            if not connection.in_atomic_block and next(seen) == point:
                erasure.erase_player(game, PLAYER, "a test")
            return execute(*arguments)

        with connection.execute_wrapper(erase_first):
            send = api.client.get if method == "GET" else api.client.post
            statuses.add(send(path, body, content_type="application/json").status_code)
        if next(seen) <= point:
            break
    assert 200 in statuses <= {200, 404, 409}


def test_who_exported_or_erased_is_kept_and_the_id_is_not(admin_client, api, footprint):
    pk = Player.objects.get().pk
    admin_client.post("/admin/rei/creditentry/add/", {"player": pk, "amount": 5, "note": "Sorry"})
    admin_client.post("/admin/rei/account/", {"action": "cancel", "_selected_action": pk})
    assert LogEntry.objects.filter(object_repr__contains=PLAYER).exists()
    api.get(f"{ROUTE}/export")
    api.as_player(PLAYER).get(f"{ROUTE}/export")
    admin_client.post(f"/admin/core/player/{pk}/erase/")

    assert tables_holding(PLAYER) == []
    assert list(PrivacyRequest.objects.order_by("pk").values_list("action", "asked_by")) == [
        ("export", f"server key {api.key[:10]}…"),
        ("export", "the player's own token"),
        ("erase", "admin"),
    ]
    again = admin_client.post(f"/admin/core/player/{pk}/erase/", follow=True)
    assert "already been erased" in again.text


@pytest.mark.parametrize("player_id", ["team/export", "team/token", "team/export/export", "a b/"])
def test_any_id_can_be_exported_and_erased(api, player_id):
    for each in ("team", player_id):
        api.post("/api/v1/emotion/analyze", {"type": "player.kill", "player_id": each})
    assert api.get(f"/api/v1/players/{player_id}/export")["player_id"] == player_id
    api.delete(f"/api/v1/players/{player_id}")
    assert list(Player.objects.values_list("external_id", flat=True)) == ["team"]

import io
import re
from datetime import timedelta

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from agl.core.models import ApiKey
from emotion.models import Event
from tests.support.api import Api

ANALYZE = "/api/v1/emotion/analyze"
KILL = {"type": "player.kill"}


def code(body):
    return body["errors"][0]["code"]


def test_a_key_is_needed_and_works_in_either_header(api):
    assert code(Api(None).post(ANALYZE, KILL, 401)) == "not_authenticated"
    assert code(Api("agl_wrong").post(ANALYZE, KILL, 401)) == "invalid_key"
    assert Client().get("/stats", headers={"Authorization": f"bearer {api.key}"}).status_code == 200


def test_the_command_prints_a_key_alone_and_stores_only_its_hash(db):
    out = io.StringIO()
    call_command("key", "create", "--game", "new-game", stdout=out)
    [key] = out.getvalue().splitlines()
    assert Api(key).get("/stats")["cost"]["total_requests"] == 0
    assert key not in str(list(ApiKey.objects.values()))
    with pytest.raises(CommandError, match="cannot name a game"):
        call_command("key", "create", "--game", "My Game")


def test_a_key_made_in_the_admin_is_shown_once_and_revoked_with_its_tokens(admin_client, game):
    keys = "/admin/core/apikey/"
    api = Api(re.search(r"agl_\w{48}", admin_client.post(f"{keys}add/", {"game": game.pk}).text)[0])
    player, key = api.as_player("p1"), ApiKey.objects.get()
    player.post(ANALYZE, KILL)
    assert api.key not in admin_client.get(f"{keys}{key.pk}/change/").text
    admin_client.post(keys, {"action": "revoke", "_selected_action": key.pk})
    api.get("/stats", status=401)
    player.post(ANALYZE, KILL, 401)


def test_a_token_speaks_for_its_own_player_and_expires(api):
    player = api.as_player("steam:a/b==")
    assert player.post(ANALYZE, KILL)["mood"]["emotion"] == "satisfied"
    assert Event.objects.get().player.external_id == "steam:a/b=="
    assert code(Api(player.key[:-2]).post(ANALYZE, KILL, 401)) == "invalid_token"
    with time_machine.travel(timezone.now() + timedelta(minutes=61)):
        assert code(player.post(ANALYZE, KILL, 401)) == "token_expired"


def test_a_token_cannot_do_what_a_server_does(api):
    player = api.as_player("p1")
    player.get("/stats", status=403)
    player.post("/cache/clear", status=403)
    player.post("/api/v1/players/p1/token", status=403)
    player.delete("/api/v1/players/p1", status=403)
    assert code(player.post(ANALYZE, KILL | {"force_ml": True}, 403)) == "server_key_required"


def test_a_token_cannot_read_another_players_event_by_repeating_its_id(api):
    api.post(ANALYZE, KILL | {"player_id": "p2", "event_id": "e1"})
    assert (
        code(api.as_player("p1").post(ANALYZE, KILL | {"event_id": "e1"}, 409)) == "event_id_taken"
    )


def test_a_player_is_rate_limited_across_tokens_and_batches(api, settings):
    settings.AGL_PLAYER_REQUESTS_PER_MINUTE = 5
    with time_machine.travel(timezone.now(), tick=False) as clock:
        api.as_player("p1").post("/api/v1/emotion/batch", {"events": [KILL] * 5})
        response = api.as_player("p1").client.post(ANALYZE, KILL, "application/json")
        assert (response.status_code, response["Retry-After"]) == (429, "60")
        api.as_player("p2").post("/api/v1/emotion/batch", {"events": [KILL] * 6}, 413)
        api.as_player("p2").post(ANALYZE, KILL)
        clock.shift(timedelta(seconds=61))
        api.as_player("p1").post(ANALYZE, KILL)


def test_the_anonymous_game_has_one_route_and_a_limit_by_address(game, settings):
    Api(None).post("/analyze", KILL, 401)
    settings.AGL_ANONYMOUS_GAME, settings.AGL_ANONYMOUS_REQUESTS_PER_MINUTE = game.slug, 2
    Api(None).post(ANALYZE, KILL, 401)
    Api("agl_wrong").post("/analyze", KILL, 401)
    Api(None).post("/analyze", KILL | {"force_ml": True}, 403)

    def status(**meta):
        return Client().post("/analyze", KILL, "application/json", **meta).status_code

    assert [status(), status(HTTP_X_FORWARDED_FOR="127.0.0.9")] == [200, 429]
    assert status(REMOTE_ADDR="127.0.0.2") == 200
    assert {event.game for event in Event.objects.all()} == {game}


def test_cors_origins_are_per_game(game, api, other_api):
    game.cors_origins = "https://play.example.com/\nhttp://localhost:5173"
    game.save()

    def allowed(method, client, path="/stats", origin="https://play.example.com"):
        headers = {"Origin": origin, "Access-Control-Request-Method": "GET"}
        response = client.generic(method, path, headers=headers)
        return response.get("Access-Control-Allow-Origin") == origin

    assert allowed("OPTIONS", Client())
    assert allowed("GET", api.client)
    assert not allowed("GET", other_api.client)
    assert not allowed("OPTIONS", Client(), origin="https://play.example.com.example.org")
    assert not allowed("GET", Client(), "/admin/login/")


def test_wrong_routes_methods_and_hosts_get_the_usual_error_body(api):
    assert "trailing slash" in api.post(f"{ANALYZE}/", KILL, 404)["errors"][0]["detail"]
    assert code(api.get(ANALYZE, status=405)) == "method_not_allowed"
    assert (
        code(api.client.get("/stats", headers={"Host": "other.example"}).json()) == "invalid_host"
    )


def test_a_token_cannot_take_an_event_id_from_the_server_or_another_player(api):
    first, second = api.as_player("p1"), api.as_player("p2")
    taken = [token.post(ANALYZE, KILL | {"event_id": "e1"})["id"] for token in (first, second)]
    defeat = api.post(ANALYZE, {"type": "player.defeat", "player_id": "p1", "event_id": "e1"})
    assert len({*taken, defeat["id"]}) == 3
    assert (defeat["emotion"], defeat["warnings"]) == ("sad", [])
    assert first.post(ANALYZE, KILL | {"event_id": "e1"})["id"] == taken[0]


def test_an_event_sent_by_both_a_player_and_the_server_is_stored_once(api):
    player = api.as_player("p1")
    for event_id, senders in [("e1", (player, api)), ("e2", (api, player))]:
        event = KILL | {"player_id": "p1", "event_id": event_id}
        assert len({sender.post(ANALYZE, event)["id"] for sender in senders}) == 1

import json
import sqlite3
from contextlib import closing

import pytest
from websockets.exceptions import InvalidStatus

from tests.support.deployment import HttpApi

ANALYZE = "emotion.analyze"
KILL = {"type": "player.kill"}
SHOP = "https://shop.example"


def code(body):
    return body["errors"][0]["code"]


def as_staff(site, sql):
    [path] = (site.folder / "data").glob("*.sqlite3")
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute(sql)


def test_hello_signs_in_and_nothing_works_before_it(site, connect, token_for):
    stream = connect()
    assert code(stream.ask(ANALYZE, KILL, 401)) == "not_authenticated"
    assert code(stream.ask("hello", {}, 400)) == "required"
    welcome = stream.ask("hello", {"token": token_for("p1")})
    assert (welcome["game"], welcome["player_id"]) == ("arena", "p1")
    assert stream.ask(ANALYZE, KILL)["mood"]


def test_a_wrong_key_closes_the_socket_and_one_in_the_address_is_not_read(site, connect):
    assert connect("agl_wrong").closing()[:2] == ("invalid_key", 4401)
    silent = connect(path=f"/api/v1/stream?token={site.key}")
    assert silent.closing() == ("sign_in_timeout", 4408, "Sign in within 3 s.")


def test_a_token_has_the_rights_and_the_rate_limit_that_it_has_over_http(connect, token_for):
    stream = connect(token_for("limited"))
    assert code(stream.ask(ANALYZE, KILL | {"player_id": "other"}, 403)) == "wrong_player"
    assert code(stream.ask(ANALYZE, KILL | {"force_ml": True}, 403)) == "server_key_required"
    stream.ask("companion.message", {"text": "hi", "speaker": "character"}, 403)
    for _ in range(17):
        stream.ask(ANALYZE, KILL)
    stream.send(ANALYZE, KILL)
    refusal = stream.receive()
    assert (refusal["status"], 0 < refusal["retry_after"] <= 60) == (429, True)


def test_an_expired_token_closes_the_socket_unless_it_was_renewed(connect, token_for):
    token = token_for("brief", expires_in=3)
    renewed, lapsed = connect(token), connect(token)
    renewed.ask("hello", {"token": token_for("brief")})
    assert lapsed.closing() == ("token_expired", 4401, "This token has expired.")
    assert renewed.ask(ANALYZE, KILL)["mood"]
    renewed.send("hello", {"token": token_for("someone-else")})
    assert renewed.closing()[1] == 4403


def test_revoking_a_key_closes_its_sockets_and_those_of_its_tokens(site, connect):
    key = site.create_key("doomed")
    server, player = connect(key), connect()
    token = HttpApi(key, site.web.url).post("/api/v1/players/p1/token")["token"]
    player.ask("hello", {"token": token})
    as_staff(site, f"UPDATE core_apikey SET revoked_at = '2026-01-01' WHERE prefix = '{key[:10]}'")
    assert server.closing() == ("invalid_key", 4401, "This key has been revoked.")
    assert player.closing()[:2] == ("invalid_token", 4401)


def test_a_browser_connects_only_from_its_games_origins_or_from_this_server(site, connect):
    key = site.create_key("browser")
    as_staff(site, f"UPDATE core_game SET cors_origins = '{SHOP}' WHERE slug = 'browser'")
    with pytest.raises(InvalidStatus) as refused:
        connect(key, origin="https://elsewhere.example")
    assert code(json.loads(refused.value.response.body)) == "origin_not_allowed"
    assert connect(site.key, origin=site.web.url).ask(ANALYZE, KILL)["emotion"]
    assert connect(key, origin=SHOP).ask(ANALYZE, KILL)["emotion"]
    assert connect(site.key, origin=SHOP).closing()[:2] == ("origin_not_allowed", 4403)


def test_a_player_cannot_take_all_the_sockets(connect, token_for):
    token = token_for("greedy")
    for _ in range(32):
        connect().ask("hello", {"token": token})
    assert connect(token).closing()[:2] == ("too_many_sockets", 4429)
    assert connect(token_for("modest")).ask(ANALYZE, KILL)["mood"]

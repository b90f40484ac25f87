"""Every route, found from the schema, against the wrong key and the wrong token."""

import json
import re
from itertools import product

import pytest
from django.contrib.admindocs.views import extract_views_from_urlpatterns
from django.urls import get_resolver, resolve
from drf_spectacular.generators import SchemaGenerator

from agl.core import players
from agl.core.exports import export_player
from tests.site.conftest import PLAYER
from tests.support.api import Api
from tests.support.samples import HAND, WORDS, rei_context, silent_clip

# Bodies that are valid for every route, so that no refusal is merely a 400.
BODY = {
    **rei_context(),
    "type": "player.defeat",
    "events": [{"type": "player.defeat", "player_id": PLAYER}],
    "text": "You are useless",
    "correct": True,
    "amount": 5,
    "reference": "r1",
    "delta": 2,
    "reason": "a gift",
    "plan": "standard",
    "wait_ms": 0,
    "player_id": PLAYER,
}
PROBES = {"health", "health/live", "health/ready"}
BRANCH = {"step": 3, "action": {"type": "FOLD"}}
OTHER_BODIES = {
    "branches": BRANCH,
    "steps": BRANCH,
    "ranges": BRANCH,
    "report": {},
    "hands": HAND | {"player_id": PLAYER},
}


@pytest.fixture
def routes(footprint):
    ids = {
        "events": footprint.event,
        "messages": footprint.message,
        "hands": footprint.hand,
        "narrations": footprint.narration,
        "memories": footprint.memory,
        "players": PLAYER,
        "steps": "1",
    }
    paths = SchemaGenerator().get_schema(public=True)["paths"]
    return [
        (method.upper(), re.sub(r"(\w+)/\{\w+\}", lambda at: f"{at[1]}/{ids[at[1]]}", path))
        for path, methods in paths.items()
        for method in methods
        if path.lstrip("/") not in PROBES
    ]


def visit(api, method, path, player_id=PLAYER):
    """The body and the query name `player_id`, whomever the path concerns."""
    if path.endswith("/voice"):
        return api.client.post(f"{path}?player_id={player_id}", {"file": silent_clip()})
    body = json.dumps(OTHER_BODIES.get(path.rpartition("/")[2], BODY)).replace(PLAYER, player_id)
    return api.client.generic(method, f"{path}?player_id={player_id}", body, "application/json")


def reveals(response, footprint):
    text = response.getvalue().decode()
    return any(mark in text for mark in [WORDS, *vars(footprint).values()])


def names_a_row(path, footprint):
    return any(mark in path for mark in vars(footprint).values())


def state_of(game):
    exported = json.loads(b"".join(export_player(players.find(game, PLAYER), "a test")))
    del exported["emotion"]["mood"]  # it fades as we watch
    return exported


def test_the_schema_leaves_out_no_route(routes, settings):
    every = {route for _, route, *_ in extract_views_from_urlpatterns(get_resolver().url_patterns)}
    served = {route for route in every if re.match(settings.AGL_API_PATHS, f"/{route}")}
    assert {resolve(path).route for _, path in routes} == served - PROBES


def test_the_owner_can_use_every_route(api, routes):
    for method, path in sorted(routes, key=lambda route: (route[0] == "DELETE", -len(route[1]))):
        response = visit(api, method, path)
        assert response.status_code < 300, (method, path, response.getvalue())


def test_no_route_answers_without_a_key(routes):
    assert {visit(Api(None), *route).status_code for route in routes} == {401}


def test_another_games_key_reaches_nothing_of_this_games(game, other_api, footprint, routes):
    before, namesake = state_of(game), other_api.as_player(PLAYER)
    for caller, (method, path) in product([other_api, namesake], routes):
        response = visit(caller, method, path)
        if names_a_row(path, footprint):
            assert response.status_code == 404, (method, path)
        assert not reveals(response, footprint), (method, path)
    assert state_of(game) == before


def test_another_players_token_reaches_nothing_of_this_players(game, api, routes):
    before, stranger = state_of(game), api.as_player("stranger")
    for method, path in routes:
        response = visit(stranger, method, path)
        if path.endswith("/batch"):
            assert response.json()["results"][0]["errors"][0]["code"] == "wrong_player"
        elif path != "/api/v1/companion/analyze":  # which concerns no player
            assert response.status_code in (403, 404), (method, path)
    assert state_of(game) == before


def test_a_token_that_names_its_own_player_reaches_no_others_rows(game, api, footprint, routes):
    before, stranger = state_of(game), api.as_player("stranger")
    for method, path in routes:
        # Under its own id, where a path has both a player and a row.
        own = path.replace(PLAYER, "stranger") if names_a_row(path, footprint) else path
        response = visit(stranger, method, own, "stranger")
        if names_a_row(path, footprint):
            assert response.status_code == 404, (method, path)
        assert not reveals(response, footprint), (method, path)
    assert state_of(game) == before

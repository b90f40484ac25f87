"""Each client plays the same match, written in `match/`, through a crash of the server."""

import json
import time

import pytest

from tests.clients.conftest import run
from tests.clients.proxy import LIMITED_POST, Proxy
from tests.rei.narration.builders import context
from tests.support.claude import Reply, StandIn
from tests.support.deployment import Deployment, HttpApi

pytestmark = pytest.mark.slow

KILLS = 60
HAPPY = {"emotion": "happy", "intensity": 0.7, "confidence": 0.9, "explanation": "It hatched."}


def model_reply(request):
    return HAPPY if "egg.hatched" in json.dumps(request["messages"]) else None


@pytest.fixture
def site(tmp_path):
    with (
        StandIn() as model,
        Deployment(
            tmp_path,
            AGL_ANTHROPIC_API_KEY="test-key",
            AGL_ANTHROPIC_BASE_URL=model.url,
            AGL_PLAYER_REQUESTS_PER_MINUTE="1000",
        ) as site,
    ):
        model.default = Reply(model_reply, delay=0.5)
        site.key, site.web = site.create_key(), site.serve()
        yield site


@pytest.mark.parametrize("transport", ["socket", "http"])
@pytest.mark.parametrize("client", ["js", "csharp", "godot"])
def test_a_match_is_stored_once_through_a_restart(request, client, transport):
    command, site = request.getfixturevalue(client), request.getfixturevalue("site")
    api, port = HttpApi(site.key, site.web.url), site.web.port
    expired, fresh = (
        api.post("/api/v1/players/p1/token", {"expires_in": seconds})["token"]
        for seconds in (1, 3600)
    )
    time.sleep(2)

    def restart():
        site.web.kill()
        site.serve(port=port)

    with Proxy(port, restart, allows_sockets=transport == "socket") as proxy:
        given = {"URL": proxy.url, "EXPIRED": expired, "FRESH": fresh, "KEY": site.key}
        output = run(site.folder, *command, **given, TABLE=json.dumps(context()))

    told = json.loads(output.splitlines()[-1])
    assert told.pop("reply").strip()
    assert told == {
        "answered": KILLS,
        "renewals": 1,
        "refused": "data.killCount",
        "reacted_to": "excited",
        "gift": 5,
        "level": api.get("/api/v1/companion/players/p1/affection")["level"],
        "pot_odds": 0.25,
        "first": "neutral",
        "refined": "happy",
        "overflow": "queue_full",
        "has_socket": transport == "socket",
    }
    stored = api.get("/api/v1/emotion/events?player_id=p1&limit=100")["results"][::-1]
    kills = [event["data"] for event in stored if "n" in event["data"]]
    assert kills == [{"n": n, "a note": '日本語 "<b>"\n'} for n in range(KILLS)]
    assert [event["event_id"] for event in stored if event["type"] == "egg.hatched"] == ["egg-1"]
    assert len(site.processes) == 2
    if transport == "http":
        limited, following = proxy.post_times[LIMITED_POST - 1 : LIMITED_POST + 1]
        assert following - limited > 1.9

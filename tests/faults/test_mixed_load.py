"""Two web processes and two workers under a mixed load, while one thing after another breaks."""

import itertools
import json
import random
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from tests.support.claude import Reply
from tests.support.deployment import call
from tests.support.samples import CHAT_LINES, WORDS, rei_context
from tests.support.servers import eventually

pytestmark = pytest.mark.slow

PLAYERS = [f"p{number}" for number in range(6)]
CLIENTS = 6
#: Hanging, failing, babbling and hanging up, by the outcome that the ledger should show.
BAD_REPLIES = {
    "timeout": Reply(delay=60),
    "error": Reply(status=529),
    "invalid_reply": Reply(f"}}{{ {WORDS}"),
    "lost": Reply(hang_up=True),
}
#: Each kind of write, and the query for the ids that were stored.
STORED_IDS = {
    "event": "SELECT event_id FROM emotion_event",
    "message": "SELECT external_id FROM companion_message WHERE external_id <> ''",
    "purchase": "SELECT reference FROM rei_creditentry WHERE reason = 'purchase'",
}


def some_request(name):
    """A path, a body, and the writes that a 200 acknowledges."""
    player, wait_ms = random.choice(PLAYERS), random.choice([0, 0, 200])
    event_type = random.choice(["player.kill", "player.death", f"game.{random.randrange(500)}"])
    event = {"type": event_type, "player_id": player, "event_id": name, "wait_ms": wait_ms}
    event["text"] = random.choice([None, WORDS])
    batch = [event | {"player_id": each, "event_id": f"{name}-{each}"} for each in PLAYERS]
    line = {"player_id": player, "message_id": name, "text": random.choice(CHAT_LINES)}
    table = rei_context(
        playerId=player, tier="online", view="why", pot={"total": random.randint(16, 99)}
    )
    return random.choice(
        [
            ("emotion/analyze", event, [("event", name)]),
            ("emotion/batch", {"events": batch}, [("event", each["event_id"]) for each in batch]),
            ("companion/messages", line | {"wait_ms": wait_ms}, [("message", name)]),
            (
                f"rei/players/{player}/credits",
                {"amount": 3, "reference": name},
                [("purchase", name)],
            ),
            ("rei/narrate", table | {"waitMs": 500}, []),
        ]
    )


class Clients:
    """Games that send each request again, to either server, until it is acknowledged."""

    def __init__(self, urls, key):
        self.urls, self.key = urls, key
        self.acknowledged, self.narrations, self.statuses = [], set(), Counter()
        self.names, self.stopping = itertools.count(), threading.Event()

    def run(self):
        while not self.stopping.wait(0.05):
            path, body, writes = some_request(f"n{next(self.names)}")
            eventually(lambda: self.send(path, body), seconds=120)  # noqa: B023
            self.acknowledged += writes

    def send(self, path, body):
        try:
            response = call(
                "POST", f"{random.choice(self.urls)}/api/v1/{path}", self.key, json=body
            )
        except requests.RequestException:
            return False
        self.statuses[response.status_code] += 1
        if response.ok and path == "rei/narrate":
            self.narrations.add(response.json()["id"])
        return response.ok

    def get_on_for_a_while(self):
        goal = self.statuses[200] + 40
        eventually(lambda: self.statuses[200] >= goal, seconds=120)


def test_nothing_acknowledged_is_lost_or_doubled(site, postgres, redis, model):
    model.default = Reply(delay=0.2)
    webs, workers = [site.serve(), site.serve()], [site.worker(), site.worker()]
    for player in PLAYERS:
        plan = f"{webs[0].url}/api/v1/rei/players/{player}/subscription"
        assert call("PUT", plan, site.key, json={"plan": "standard"}).ok
    clients = Clients([web.url for web in webs], site.key)

    def upset_the_model():
        def outcomes():
            return Counter(outcome for (outcome,) in site.rows("SELECT outcome FROM llm_costentry"))

        before = outcomes()
        model.queue(*[*BAD_REPLIES.values(), Reply()] * 3)
        eventually(lambda: set(outcomes() - before) >= set(BAD_REPLIES), seconds=120)

    faults = [
        upset_the_model,
        webs[0].kill,
        lambda: site.serve(port=webs[0].port),
        workers[0].kill,
        site.worker,
        redis.stop,
        redis.start,
        redis.freeze,
        redis.thaw,
        redis.empty,
        lambda: (postgres.stop("immediate"), postgres.start()),
        upset_the_model,
    ]
    with ThreadPoolExecutor(CLIENTS) as threads:
        running = [threads.submit(clients.run) for _ in range(CLIENTS)]
        try:
            eventually(lambda: site.count("llm_costentry WHERE outcome = 'ok'") > 10)
            for fault in faults:
                fault()
                clients.get_on_for_a_while()
        finally:
            clients.stopping.set()
    for client in running:
        client.result()
    site.wait_for_jobs()

    assert set(clients.statuses) <= {200, 503}
    stored = [(kind, name) for kind, query in STORED_IDS.items() for (name,) in site.rows(query)]
    assert sorted(stored) == sorted(clients.acknowledged)
    narrations = {each for (each,) in site.rows("SELECT id::text FROM rei_narration")}
    assert clients.narrations - {None} <= narrations
    for table in ("emotion_event", "companion_message"):
        assert site.count(f"{table} WHERE refinement = 'pending'") == 0
    assert site.count("core_job WHERE failure = 'error'") == 0
    assert site.count("llm_costentry") >= len(model.requests)
    counted = site.get(webs[1], "/stats")["cost"]["total_requests"]
    assert counted == site.count("emotion_event")
    site.run("audit")

    logs = "\n".join(process.output for process in site.processes)
    unwanted = ["deadlock", site.key, site.env["AGL_ANTHROPIC_API_KEY"], WORDS, *CHAT_LINES]
    assert [text for text in unwanted if text in logs] == []
    for worker in workers:
        assert all(json.loads(line)["level"] for line in worker.output.splitlines()[1:])

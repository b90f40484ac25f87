import json
import re
import time
from collections import Counter
from contextlib import contextmanager
from unittest.mock import Mock, patch

from cachetools import TTLCache
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.support.claude import Reply

BASE = "/api/v1/companion"
LABELS = {
    "sentiment": "neutral",
    "target": "other",
    "is_tsundere": False,
    "farewell_type": "none",
    "is_abusive": False,
    "is_crisis": False,
}
KIND_LINES = [
    "You're wonderful",
    "You are so kind",
    "I love talking with you",
    "You are really clever",
    "マリはかわいいね",
    "いつもありがとう",
    "You make me so happy",
    "大好きだよ",
]


class Chat:
    """One player's side of a conversation, through the API."""

    def __init__(self, api, player_id="p1", **fields):
        self.api, self.player_id, self.fields = api, player_id, fields

    def say(self, text, status=200, **fields):
        body = {"player_id": self.player_id, "text": text} | self.fields | fields
        return self.api.post(f"{BASE}/messages", body, status)

    def hear(self, text):
        return self.say(text, speaker="character")

    def prompt(self, text):
        return self.say(text, reply=False)["prompt"]

    def fetch(self, answer, status=200):
        return self.api.get(f"{BASE}/messages/{answer['id']}", status=status)

    def play(self, *event_types, **data):
        for event_type in event_types:
            event = {"type": event_type, "player_id": self.player_id, "data": data}
            self.api.post("/api/v1/emotion/analyze", event)

    def event(self, event_type, status=200, **fields):
        body = {"player_id": self.player_id, "type": event_type} | self.fields | fields
        return self.api.post(f"{BASE}/events", body, status)

    def adjust(self, status=200, **fields):
        body = {"reason": "a gift", "reference": "r1"} | self.fields | fields
        return self.api.post(f"{BASE}/players/{self.player_id}/affection", body, status)

    def history(self):
        return self.api.get(f"{BASE}/players/{self.player_id}/messages", self.fields)["results"]

    def standing(self, status=200, **query):
        return self.api.get(f"{BASE}/players/{self.player_id}/affection", query, status)

    def reply_to(self, text):
        return self.say(text)["reply"]["text"]

    def memories(self, **query):
        return self.api.get(f"{BASE}/players/{self.player_id}/memories", query)["results"]

    def add_memory(self, text, status=200, **fields):
        path = f"{BASE}/players/{self.player_id}/memories"
        return self.api.post(path, {"text": text} | fields, status)

    def forget(self, memory, status=204):
        self.api.delete(f"{BASE}/players/{self.player_id}/memories/{memory['id']}", status)

    @property
    def affection(self):
        return self.standing()["level"]


def written(reply="Hmph. Fine.", emotion="cheerful", delay=0, facts=(), **labels):
    document = {"reply": reply, "emotion": emotion, "labels": LABELS | labels}
    return Reply(document | {"facts": list(facts)}, delay=delay)


def conversation_in(prompt):
    return json.loads(re.search("<conversation>\n(.*)\n</conversation>$", prompt)[1])


def statements(act):
    """How many SQL statements of each kind `act` runs, savepoints aside."""
    with CaptureQueriesContext(connection) as captured:
        act()
    kinds = Counter(re.search("[A-Z]+", query["sql"])[0] for query in captured)
    # On Postgres, several inserts may share one statement.
    shared = [query["sql"] for query in captured if query["sql"].startswith("WITH write")]
    kinds += Counter(INSERT=sum(sql.count("INSERT INTO") for sql in shared))
    kinds -= Counter(WITH=len(shared))
    del kinds["SAVEPOINT"], kinds["RELEASE"]
    return kinds


@contextmanager
def unexpiring_caches():
    """Stops the caches' clock, so that a query count does not depend on the machine's speed."""
    now = time.monotonic()
    timer = type(TTLCache(1, 1).timer)
    with patch.multiple(
        timer, __call__=lambda _: now, __enter__=lambda _: now, __exit__=Mock(return_value=None)
    ):
        yield

from dataclasses import dataclass

import pytest

from tests.support.samples import HAND, rei_context

PLAYER = "player-of-note"
WORDS = "my private words"


@dataclass
class Footprint:
    event: str
    message: str
    hand: str
    narration: str


def play_everything(api, player_id):
    """Leave a player's mark on each app, asking the model wherever it can be asked."""
    who = {"player_id": player_id}
    event = api.post("/api/v1/emotion/analyze", {"type": "game.ace", "text": WORDS, **who})
    api.post(f"/api/v1/emotion/events/{event['id']}/feedback", {"correct": False, "comment": WORDS})
    api.put(f"/api/v1/emotion/players/{player_id}/profile", {"personality": "stoic"})
    line = {"text": f"Thank you so much for {WORDS}!", "wait_ms": 0, **who}
    message = api.post("/api/v1/companion/messages", line)
    api.post(f"/api/v1/companion/messages/{message['id']}/report", {"comment": WORDS})
    api.put(f"/api/v1/rei/players/{player_id}/subscription", {"plan": "standard"})
    api.post(f"/api/v1/rei/players/{player_id}/credits", {"amount": 7, "reference": player_id})
    [hand] = api.post("/api/v1/rei/hands", HAND | who)["hands"]
    narration = api.post("/api/v1/rei/narrate", rei_context(tier="online", waitMs=0, **who))
    return Footprint(event["id"], message["id"], hand["id"], narration["id"])


@pytest.fixture
def footprint(api, claude, run_jobs):
    marks = play_everything(api, PLAYER)
    run_jobs()
    return marks

"""Ordinary input for each app, for tests and benchmarks that span them."""

from dataclasses import dataclass, replace
from io import BytesIO

import soundfile
from django.core.files.uploadedfile import SimpleUploadedFile

WORDS = "my private words"
CHAT_LINES = [
    "Good morning, Mari!",
    "Thanks for yesterday, that really helped.",
    "Work was awful today and I'm exhausted.",
    "It's not like I came here to see you or anything.",
    "What manga are you reading?",
    "今日はラーメンを食べに行こうよ",
    "ありがとう、助かったよ",
    "べ、別にお前に会いたかったわけじゃないからな",
    "仕事で怒られて疲れた",
    "You are useless, go away.",
    "That was a great match, did you see it?",
]

HAND = {
    "variant": "NLH",
    "table": {"max_players": 6, "sb": 1, "bb": 2},
    "dealer_chair": 1,
    "seats": [
        {"chair": 1, "name": "Hero", "stack": 200, "is_hero": True, "hole": ["Qh", "Jh"]},
        {"chair": 4, "name": "Villain", "stack": 150},
    ],
    "board": {"flop": ["Th", "9h", "3c"]},
    "actions": [
        {"phase": "PREFLOP", "chair": 1, "type": "RAISE", "amount_to": 5},
        {"phase": "PREFLOP", "chair": 4, "type": "CALL", "amount_to": 5},
        {"phase": "FLOP", "chair": 4, "type": "BET", "amount_to": 6},
        {"phase": "FLOP", "chair": 1, "type": "RAISE", "amount_to": 20},
        {"phase": "FLOP", "chair": 4, "type": "FOLD"},
    ],
}


def rei_context(**extra):
    """The hero faces a bet of 6 into 10 on the flop."""
    return {
        "mode": "live",
        "table": {"maxPlayers": 6, "sb": 1, "bb": 2, "ante": 0},
        "hero": {"chair": 1, "stack": 195, "bet": 0, "hasCards": True},
        "street": "FLOP",
        "pot": {"total": 16},
        "action": {"actionChair": 1, "isHeroTurn": True, "legal": {"check": False, "call": 6}},
        "lastEvent": {"type": "actionPrompt"},
        **extra,
    }


@dataclass
class Footprint:
    event: str
    message: str
    hand: str
    narration: str
    memory: str = ""


def play_everything(api, player_id):
    """Leave a player's mark on each app, asking the model wherever it can be asked."""
    footprint = play_as_in_the_first_release(api, player_id, "/api/v1/companion/events")
    memory = api.post(f"/api/v1/companion/players/{player_id}/memories", {"text": WORDS})
    return replace(footprint, memory=memory["id"])


def play_as_in_the_first_release(api, player_id, event_route="/api/v1/emotion/analyze"):
    who = {"player_id": player_id}
    answer = api.post(event_route, {"type": "game.ace", "text": WORDS, **who})
    event = answer.get("event", answer)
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


def silent_clip():
    clip = BytesIO()
    soundfile.write(clip, [0.0] * 800, 8000, format="WAV")
    return SimpleUploadedFile("clip.wav", clip.getvalue())

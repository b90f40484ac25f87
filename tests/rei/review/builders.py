"""A player, `ann`, who is always the hero of three seats."""

import json

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.rei.hands.builders import hand_json

REI = "/api/v1/rei"
REVIEW = f"{REI}/players/ann/review"

STEAL = ("As Kd", "0 raise 250, 1 fold, 2 fold")
FOLDED_ACES = ("As Ad", "0 raise 250, 1 raise 900, 2 fold, 0 fold")
LOOSE_SHOVE_CALL = ("7c 2d", "0 raise 250, 1 allin, 2 fold, 0 call")


def hand(number, cards, streets, *, hero=True):
    body = hand_json([(10_000, cards), (10_000, "Kh Ks"), 10_000], streets, "9h 4s 3c Jd 8s")
    body["seats"][0]["is_hero"] = hero
    return body | {"source_id": str(number)}


def as_text(*plays, **options):
    return json.dumps([hand(number, *play, **options) for number, play in enumerate(plays)])


def upload(api, text, **fields):
    file = SimpleUploadedFile("hands.txt", text.encode())
    response = api.client.post(f"{REI}/hands", {"file": file, "playerId": "ann", **fields})
    assert response.status_code == 200, response.content
    assert response.json()["rejected"] == []
    return response.json()["hands"]


def review(api, status=200, **query):
    return api.get(REVIEW, {"waitMs": 0, **query}, status=status)

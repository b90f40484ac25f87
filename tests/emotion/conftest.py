import pytest

ANALYZE = "/api/v1/emotion/analyze"
BATCH = "/api/v1/emotion/batch"
AMAZED = {"emotion": "amazed", "intensity": 0.92, "confidence": 0.88, "explanation": "A rare feat."}
RULE = {"confidence": "0.85", "priority": 0, "intensity": "0.9", "emotion": "proud"}
CALL_COST = 0.000045  # the stand-in reports 200 tokens in and 50 out


@pytest.fixture
def send(api):
    """`send("kill", killCount=2)`: keywords in camelCase go in `data`, the rest beside it."""
    beside = {"context", "player_id", "event_id", "timestamp", "text", "force_ml", "wait_ms"}

    def send(event_type, status=200, **fields):
        body = {name: fields.pop(name) for name in beside & set(fields)}
        full_type = event_type if "." in event_type else f"player.{event_type}"
        return api.post(ANALYZE, {"type": full_type, "data": fields, **body}, status)

    return send


@pytest.fixture
def add(admin_client, game):
    """Submit an add form. Returns its errors as text, if there are any."""

    def add(model, **fields):
        response = admin_client.post(f"/admin/emotion/{model}/add/", {"game": game.pk, **fields})
        return None if response.status_code == 302 else str(response.context["errors"])

    return add

import io
import json

import pytest
from django.core.management import CommandError, call_command

from emotion.models import Event

EVENTS = [
    {"event_id": "1", "player_id": "José", "type": "player.kill", "data": {"killCount": 2}},
    {"event_id": "2", "player_id": "José", "type": "player.defeat"},
]
LINES = [json.dumps(event, ensure_ascii=False) for event in EVENTS]


@pytest.fixture
def replay(db, tmp_path):
    def replay(content):
        path = tmp_path / "events.jsonl"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        call_command("emotion", "replay", str(path), stdout=replay.out, stderr=replay.errors)

    replay.out, replay.errors = io.StringIO(), io.StringIO()
    return replay


@pytest.mark.parametrize(
    "content",
    [
        "\n".join(LINES),
        "\r\n\r\n".join(LINES).encode("utf-8-sig"),
        "\r".join(LINES).encode("utf-16"),
        "\n".join(LINES).encode("cp1252"),
        "```json\n# a match\n" + ",\n".join(LINES) + "\n```",
        json.dumps(EVENTS, indent=2),
        json.dumps({"events": EVENTS}),
        "\n".join(json.dumps(event, indent=2) for event in EVENTS),
    ],
    ids=["plain", "windows", "utf-16", "cp1252", "commas", "array", "batch", "jq"],
)
def test_a_file_is_read_however_it_was_saved(replay, content):
    replay(content)
    stored = Event.objects.order_by("pk").values_list("player__external_id", "emotion")
    assert list(stored) == [("José", "excited"), ("José", "sad")]
    assert "excited" in replay.out.getvalue()


def test_bad_lines_are_named_and_the_rest_are_stored(replay):
    bad_count = '{"type": "player.kill", "data": {"killCount": "lots"}}'
    with pytest.raises(CommandError, match="2 of 4 events were refused"):
        replay("\n".join([LINES[0], '{"type": "player.kill", "data":', "", bad_count, LINES[1]]))
    first, second = replay.errors.getvalue().splitlines()
    assert first.startswith("line 2: This is not valid JSON")
    assert second.startswith("line 4: data.killCount")
    assert Event.objects.count() == 2


@pytest.mark.parametrize(("content", "cause"), [(b"", "no events"), (b"\x89PNG\0\1\2", "not text")])
def test_a_file_of_no_events_says_so(replay, content, cause):
    with pytest.raises(CommandError, match=cause):
        replay(content)

import re
from html import unescape

import pytest

from tests.emotion.conftest import AMAZED
from tests.support.claude import Reply

EVENTS = "/admin/emotion/event/"
UNKNOWN = "/admin/emotion/unknown/"
MARKUP = "<script>alert(1)</script>"


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("q=p2", 1),
        ("q=Player.Kill", 2),
        ("q=e3", 1),
        ("q=sad", 1),
        ("q=%25", 0),
        ("type=player.kill", 2),
        ("emotion=sad", 1),
        ("method__exact=cached", 1),
        ("created_at__gte=2020-01-01+00:00:00%2B00:00", 3),
        ("occurred_at_to_0=2022-01-01&occurred_at_to_1=00:00", 1),
    ],
)
@pytest.mark.filterwarnings("ignore:.*naive datetime")  # from the theme's range filter
def test_events_can_be_searched_and_filtered(admin_client, send, query, expected):
    send("kill", player_id="p1")
    send("kill", player_id="p1", timestamp="2021-01-01T00:00:00Z")
    send("defeat", player_id="p2", event_id="e3")
    assert admin_client.get(f"{EVENTS}?{query}").context["cl"].result_count == expected


def test_an_events_text_stays_text(admin_client, api, send):
    answer = send(f"game.{MARKUP}", player_id=MARKUP, text=MARKUP, note=MARKUP)
    api.post(f"/api/v1/emotion/events/{answer['id']}/feedback", {"correct": 0, "comment": MARKUP})
    for path in [EVENTS, f"{EVENTS}{answer['id']}/change/", UNKNOWN]:
        page = admin_client.get(path).text
        assert MARKUP not in page
        assert "&lt;script&gt;" in page


def test_an_unknown_type_becomes_a_rule_and_is_then_free(admin_client, api, send, claude, run_jobs):
    claude.default = Reply(AMAZED)
    answers = [send("game.ace") for _ in range(3)]
    send("game.firstblood")
    run_jobs()
    api.post(f"/api/v1/emotion/events/{answers[0]['id']}/feedback", {"emotion": "Proud"})

    page = admin_client.get(UNKNOWN)
    ace = page.context["types"][0]
    assert (ace.name, ace.events, ace.cost, ace.usual_emotion) == ("game.ace", 3, 45_000, "amazed")
    assert (ace.said_wrong, ace.suggested_emotion) == (1, "proud")

    assert "(100% of 3)" in page.text

    link = unescape(re.search(r'href="([^"]+)">Make a rule', page.text)[1])
    form = admin_client.get(link).context["adminform"].form
    filled = {field.name: field.value() or "" for field in form} | {"priority": 0}
    assert admin_client.post(link, filled).status_code == 302

    answer = send("game.ace")
    assert (answer["emotion"], answer["intensity"], answer["refinement"]) == ("amazed", 0.92, None)
    assert [item.name for item in admin_client.get(UNKNOWN).context["types"]] == ["game.firstblood"]


def test_feedback_must_say_something_about_a_known_emotion(api, send):
    path = f"/api/v1/emotion/events/{send('kill')['id']}/feedback"
    assert "correct, emotion or both" in api.post(path, {}, 400)["errors"][0]["detail"]
    assert api.post(path, {"emotion": "blue"}, 400)["errors"][0]["attr"] == "emotion"

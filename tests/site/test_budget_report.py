import csv
import io

import pytest
import time_machine

from agl.llm.models import CostEntry

REPORT = "/admin/budget/"
FORMULA = '=HYPERLINK("http://127.0.0.1","<b>x</b>")'


@pytest.fixture(autouse=True)
def _three_days_of_calls(api, other_api, claude, run_jobs):
    with time_machine.travel("2026-04-08 12:00+00:00") as clock:
        for day, client in [("08", api), ("09", other_api), ("10", api)]:
            clock.move_to(f"2026-04-{day} 12:00+00:00")
            for event_type in ["game.ace", "game.ace", "player.kill"]:
                client.post("/api/v1/emotion/analyze", {"type": event_type, "player_id": FORMULA})
                run_jobs()
        yield


def test_the_report_shows_spend_shares_savings_and_a_projection(admin_client):
    page = admin_client.get(REPORT)
    figures = page.context
    assert (figures["spent_today"], figures["period"].spent) == (45_000, 135_000)
    assert figures["by_method"].series == {"Requests": [3, 3, 3]}
    assert figures["by_day"].series["Emotion"][-4:] == [0, 0.000045, 0.000045, 0.000045]
    assert [spent for *_, spent in figures["features"]] == [135_000, 0, 0]
    assert figures["by_model"].labels == ["claude-haiku-5-5"]
    assert figures["period"].tally.saved == 135_000
    assert figures["projection"] == (3 + 20) * 45_000
    assert [row["total"] for row in figures["players"]] == [90_000, 45_000]
    assert figures["subjects"][0]["subject"] == "game.ace"
    assert "<b>x</b>" not in page.text
    assert "$0.000045" in admin_client.get("/admin/").text


def test_the_report_filters_by_game_and_dates(admin_client):
    assert admin_client.get(REPORT, {"game": "arena"}).context["period"].spent == 90_000
    one_day = {"start": "2026-04-09", "end": "2026-04-09"}
    assert admin_client.get(REPORT, one_day).context["period"].spent == 45_000


@pytest.mark.parametrize(
    "query",
    [
        {"start": "soon"},
        {"start": "2026-05-01", "end": "2026-04-01"},
        {"game": "x"},
        {"end": "0001-01-01"},
    ],
)
def test_a_bad_filter_is_explained(admin_client, query):
    for path in (REPORT, f"{REPORT}export.csv"):
        assert 'role="alert"' in admin_client.get(path, query).text


def test_the_export_is_exact_and_keeps_text_as_text(admin_client):
    response = admin_client.get(f"{REPORT}export.csv", {"game": "arena"})
    rows = list(csv.DictReader(io.StringIO(response.getvalue().decode("utf-8-sig"))))
    assert [(row["player_id"], row["cost_usd"]) for row in rows] == [
        (f"'{FORMULA}", "0.000045000")
    ] * 2


def test_not_even_a_superuser_can_change_the_ledger(admin_client):
    entry = f"/admin/llm/costentry/{CostEntry.objects.first().pk}"
    assert admin_client.get(f"{entry}/change/").status_code == 200
    for path in [f"{entry}/change/", f"{entry}/delete/", "/admin/llm/costentry/add/"]:
        assert admin_client.post(path, {"post": "yes"}).status_code == 403

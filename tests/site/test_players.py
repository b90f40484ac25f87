from datetime import timedelta

import time_machine
from django.apps import apps
from django.core.management import call_command
from django.utils import timezone

from agl.core import retention
from agl.core.models import Player
from agl.llm.models import CostEntry
from emotion.models import Event
from tests.site.conftest import PLAYER
from tests.support.samples import WORDS, play_everything

ROUTE = f"/api/v1/players/{PLAYER}"


def tables_holding(text):
    return [
        model._meta.label
        for model in apps.get_models()
        if text in str(list(model._base_manager.values_list()))
    ]


def test_export_covers_every_app(api, footprint):
    exported = api.get(f"{ROUTE}/export")
    assert all(mark in str(exported) for mark in vars(footprint).values())
    assert exported["emotion"]["personality"] == "stoic"
    assert len(exported["model_calls"]["entries"]) == 3
    assert api.as_player(PLAYER).get(f"{ROUTE}/export").keys() == exported.keys()


def test_erasing_leaves_only_anonymous_cost_totals(api, footprint):
    spent = api.get("/stats")["cost"]["total_cost"]
    assert tables_holding(WORDS)
    api.delete(ROUTE)
    assert tables_holding(WORDS) == tables_holding(PLAYER) == []
    assert list(CostEntry.objects.values_list("player", flat=True)) == [None] * 3
    assert api.get("/stats")["cost"]["total_cost"] == spent > 0
    api.get(f"{ROUTE}/export", status=404)
    api.delete(ROUTE)
    call_command("audit")


def test_erasing_with_jobs_pending_calls_nobody(api, claude, run_jobs):
    play_everything(api, PLAYER)
    api.delete(ROUTE)
    run_jobs()
    assert (claude.requests, tables_holding(WORDS)) == ([], [])


def test_retention_prunes_old_text_in_batches_and_keeps_balances(api, game, footprint, monkeypatch):
    monkeypatch.setattr(retention, "BATCH_SIZE", 2)
    api.post("/api/v1/emotion/batch", {"events": [{"type": "player.kill"}] * 5})
    affection = f"/api/v1/companion/players/{PLAYER}/affection"
    level = api.get(affection)["level"]
    with time_machine.travel(timezone.now() + timedelta(days=31)):
        recent = api.post("/api/v1/emotion/analyze", {"type": "player.kill"})
        retention.prune()
        assert Event.objects.count() == 7

        game.retention_days = 30
        game.save()
        retention.prune()
        assert [str(event.pk) for event in Event.objects.all()] == [recent["id"]]
        assert tables_holding(WORDS) == []
        assert (api.get(affection)["level"], CostEntry.objects.count()) == (level, 3)
        call_command("audit")


def test_the_players_page_joins_the_apps_and_can_assign_export_and_erase(
    admin_client, api, footprint
):
    page = f"/admin/core/player/{Player.objects.get().pk}"
    text = admin_client.get(f"{page}/change/").text
    assert all(
        part in text for part in ["game.ace", "Affection of Mari", "HandSpec", "507", "$0.000135"]
    )

    admin_client.post(f"{page}/profiles/", {"region": "japan"})
    assert api.get(f"/api/v1/emotion/players/{PLAYER}/profile")["region"] == "japan"
    assert WORDS.encode() in admin_client.get(f"{page}/export.json").getvalue()
    admin_client.get(f"{page}/erase/")
    assert Player.objects.exists()
    admin_client.post(f"{page}/erase/")
    assert not Player.objects.exists()

from io import StringIO

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command

from agl.core import registry
from agl.core.models import Game, Job, Player
from agl.llm import provider
from agl.llm.models import CostEntry
from agl.site.demo.game import DEMO_SLUG
from companion.models import Message, SentimentLoop
from emotion.models import Event
from rei.models import CreditEntry, Hand, Narration, Plan


def demo():
    output = StringIO()
    call_command("demo", stdout=output)
    return output.getvalue()


def every_row():
    return {model: list(model.objects.order_by("pk").values()) for model in apps.get_models()}


def test_the_demo_fills_its_own_game_once_and_for_free(claude, run_jobs):
    theirs = Game.objects.create(slug="demo", name="A studio's own")
    assert DEMO_SLUG in demo()
    run_jobs()

    for model in (Event, Message, Hand, Narration, CreditEntry):
        assert set(model.objects.values_list("game__slug", flat=True)) == {DEMO_SLUG}
    assert not theirs.players.exists()
    assert SentimentLoop.objects.exists()
    assert Message.objects.filter(reported_at__isnull=False).exists()
    assert Event.objects.filter(type="player.handlost").exists()
    assert [fault for audit in registry.audits.values() for fault in audit()] == []

    # Some of the events would be put to the model, were they a real game's.
    assert Event.objects.filter(has_rule=False).exists()
    assert (claude.requests, Job.objects.count(), CostEntry.objects.count()) == ([], 0, 0)
    assert provider.is_configured()

    before = every_row()
    assert "already there" in demo()
    assert every_row() == before


def test_a_player_who_cannot_be_added_whole_is_not_added(db):
    Plan.objects.all().delete()
    with pytest.raises(CommandError, match="no such plan"):
        demo()
    assert not Player.objects.exists()

from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from agl.core import registry
from agl.core.models import Game, Player
from rei.design import PlanSection
from rei.models import Hand, LiveSession, Mistake, Narration, RejectedReply
from rei.resources import lexicon, line_bank, policy
from rei.services import (
    credits,
    delivery,
    hands,
    live,
    narrations,
    preferences,
    subscriptions,
)

registry.add_design_sections(PlanSection())
registry.audits["credits"] = credits.audit
registry.erasers["rei credits"] = credits.keep_anonymous_totals
registry.seeds["rei plans"] = subscriptions.add_standard_plan


@registry.exporters.register("rei")
def export(player: Player) -> dict[str, Any]:
    return {
        "hands": hands.export(player),
        "narrations": narrations.export(player),
        "live_session": live.export(player),
        "online_answers": delivery.export(player),
        "rejected_replies": delivery.export_rejected(player),
        "subscription": subscriptions.export(player),
        "credits": credits.export(player),
        **preferences.export(player),
    }


@registry.expired_rows.register("rei narrations")
def old_narrations(game: Game, cutoff: datetime) -> QuerySet[Narration]:
    return Narration.objects.filter(game=game, created_at__lt=cutoff)


@registry.expired_rows.register("rei hands")
def unwatched_hands(game: Game, cutoff: datetime) -> QuerySet[Hand]:
    """A hand that is still being replayed stays, however long ago it was imported."""
    replayed = Narration.objects.filter(hand=OuterRef("pk"), created_at__gte=cutoff)
    return Hand.objects.filter(~Exists(replayed), game=game, created_at__lt=cutoff)


@registry.expired_rows.register("rei live sessions")
def idle_sessions(game: Game, cutoff: datetime) -> QuerySet[LiveSession]:
    return LiveSession.objects.filter(player__game=game, updated_at__lt=cutoff)


@registry.expired_rows.register("rei mistakes")
def old_mistakes(game: Game, cutoff: datetime) -> QuerySet[Mistake]:
    return Mistake.objects.filter(player__game=game, created_at__lt=cutoff)


@registry.expired_rows.register("rei rejected replies")
def old_rejected_replies(game: Game, cutoff: datetime) -> QuerySet[RejectedReply]:
    return RejectedReply.objects.filter(game=game, created_at__lt=cutoff)


@registry.warm_ups.register("rei lines")
def load_lines() -> None:
    line_bank()
    lexicon()
    policy()

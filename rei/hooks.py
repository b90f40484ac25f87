from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from agl.core import registry
from agl.core.models import Game, Player
from rei.lines import line_bank
from rei.models import LiveSession, Narration
from rei.services import hands, live, narrations


@registry.exporters.register("rei")
def export(player: Player) -> dict[str, Any]:
    return {
        "hands": hands.export(player),
        "narrations": narrations.export(player),
        "live_session": live.export(player),
    }


@registry.expired_rows.register("rei narrations")
def old_narrations(game: Game, cutoff: datetime) -> QuerySet[Narration]:
    return Narration.objects.filter(game=game, created_at__lt=cutoff)


@registry.expired_rows.register("rei live sessions")
def idle_sessions(game: Game, cutoff: datetime) -> QuerySet[LiveSession]:
    return LiveSession.objects.filter(player__game=game, updated_at__lt=cutoff)


@registry.warm_ups.register("rei lines")
def load_lines() -> None:
    line_bank()

from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from agl.core import registry
from agl.core.models import Game, Player
from emotion.models import Event, Feedback, PlayerState
from emotion.services.answers import history_of
from emotion.services.feelings import feelings_of


@registry.exporters.register("emotion")
def export(player: Player) -> dict[str, Any]:
    state = PlayerState.objects.filter(player=player).first() or PlayerState()
    events = Event.objects.filter(player=player).select_related("player").order_by("pk")
    return {
        **vars(feelings_of(player.game, player)),
        "personality": state.personality or None,
        "region": state.region or None,
        "events": history_of(events),
        "feedback": list(Feedback.objects.filter(event__player=player).values()),
    }


@registry.expired_rows.register("events")
def old_events(game: Game, cutoff: datetime) -> QuerySet[Event]:
    return Event.objects.filter(game=game, created_at__lt=cutoff)

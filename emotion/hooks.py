from datetime import datetime
from typing import Any

from django.db.models import QuerySet

from agl.core import registry
from agl.core.exports import in_batches
from agl.core.models import Game, Player
from emotion import design
from emotion.domain.voice import Voice
from emotion.models import Event, Feedback, PlayerState, VoiceProfile
from emotion.services import guesses
from emotion.services.answers import history_of
from emotion.services.feelings import feelings_of

registry.add_design_sections(*design.SECTIONS)
registry.warm_ups.register("emotion")(guesses.warm_up)


@registry.exporters.register("emotion")
def export(player: Player) -> dict[str, Any]:
    state = PlayerState.objects.filter(player=player).first() or PlayerState()
    voice = VoiceProfile.objects.filter(player=player).first() or VoiceProfile()
    events = Event.objects.filter(player=player).select_related("player")
    return {
        **vars(feelings_of(player.game, player)),
        "personality": state.personality or None,
        "region": state.region or None,
        "voice": [Voice(*clip)._asdict() for clip in voice.clips],
        "events": (history_of([event])[0] for event in in_batches(events)),
        "feedback": Feedback.objects.filter(event__player=player).values(),
    }


@registry.expired_rows.register("events")
def old_events(game: Game, cutoff: datetime) -> QuerySet[Event]:
    return Event.objects.filter(game=game, created_at__lt=cutoff)

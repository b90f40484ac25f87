"""How a player feels now: for the mood route, and for the other apps."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from agl.core import players
from agl.core.models import Game, Player
from agl.core.names import normalize_key
from emotion.domain.avatar import MoodView
from emotion.domain.mood import STRONG
from emotion.domain.streaks import DEATHS, LOSSES, WINS, Streak
from emotion.models import Event, PlayerState
from emotion.services import recording, states
from emotion.services.rulebooks import rulebook_of
from emotion.services.submissions import Submission

RECENT = timedelta(minutes=30)
EVENTS_SEARCHED = 20
MAX_NOTABLE = 3
NOTABLE_TYPES = recording.OUTCOMES | {"player.death"}
TILTED_EMOTIONS = {"frustrated", "angry"}
TILT_INTENSITY = 0.4
LONG_RUN = 3


@dataclass(frozen=True)
class Feelings:
    mood: MoodView
    deaths_in_a_row: int
    wins_in_a_row: int
    losses_in_a_row: int

    @property
    def needs_a_pause(self) -> bool:
        """Frustrated, or just low, with losses behind it."""
        if self.mood["valence"] >= 0 or self.mood["intensity"] < TILT_INTENSITY:
            return False
        has_lost = self.losses_in_a_row > 0 or self.deaths_in_a_row >= LONG_RUN
        is_tilted = self.mood["emotion"] in TILTED_EMOTIONS
        return (is_tilted and has_lost) or self.losses_in_a_row >= LONG_RUN


def feelings_of(game: Game, player: Player | None) -> Feelings:
    """One query. A player that we have not met is neutral."""
    book = rulebook_of(game)
    state = (
        states.load(game, book, [player.pk])[player.pk]
        if player
        else states.State(None, book, game.mood_half_life_seconds)
    )
    runs = (state.streaks.get(key, Streak()).length for key in (DEATHS, WINS, LOSSES))
    return Feelings(state.mood_at(timezone.now().timestamp()), *runs)


def notable_events(player: Player) -> list[Event]:
    """The last half hour's few strong events, results and deaths, newest first. One query."""
    since = timezone.now() - RECENT
    latest = Event.objects.filter(player=player).order_by("-pk")[:EVENTS_SEARCHED]
    return [
        event
        for event in latest
        if min(event.occurred_at, event.created_at) >= since
        and (event.intensity >= STRONG or normalize_key(event.type) in NOTABLE_TYPES)
    ][:MAX_NOTABLE]


def send_event(
    game: Game, player_id: str, event_type: str, event_id: str, data: dict[str, Any]
) -> None:
    """An event from another app, once per `event_id`."""
    sent = Submission(event_type, data, player_id=player_id, event_id=event_id)
    recording.record(game, [sent.read(rulebook_of(game))])


@transaction.atomic
def assign_profiles(game: Game, player_id: str, **names: str) -> PlayerState:
    """Set `personality`, `region` or both. An empty name removes one."""
    state, _ = PlayerState.objects.update_or_create(
        player=players.lock(game, player_id), defaults=names
    )
    return state

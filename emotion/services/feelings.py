"""How a player feels now. The other apps reach the emotion app through this module alone."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.utils import timezone

from agl.core import players
from agl.core.models import Game, Player
from agl.core.names import normalize_key
from emotion import defaults
from emotion.domain.analysis import Situation, analyse
from emotion.domain.avatar import MoodView
from emotion.domain.mood import STRONG
from emotion.domain.rulebook import EmotionProfile, Rulebook
from emotion.domain.streaks import DEATHS, LOSSES, STREAKS, WINS, Streak
from emotion.models import Event, PlayerState
from emotion.services import recording, states
from emotion.services.rulebooks import rulebook_of
from emotion.services.submissions import Submission

EMOTIONS = tuple(defaults.table("emotions"))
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
    has_played: bool
    book: Rulebook
    profiles: tuple[EmotionProfile, ...]

    def action_for(self, emotion: str) -> str:
        """The animation, by the name that the game and the player's profiles give it."""
        return self.book.action(emotion, self.profiles)

    def streak_extended_by(self, event_type: str) -> tuple[str, int]:
        """The name and length of the streak that such an event adds to; 0 if there is none."""
        lengths = {
            DEATHS: self.deaths_in_a_row,
            WINS: self.wins_in_a_row,
            LOSSES: self.losses_in_a_row,
        }
        names = (name for name, types, _ in STREAKS if normalize_key(event_type) in types)
        return next(((name, lengths[name]) for name in names), ("", 0))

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
    return load(game, player.pk if player else None)


def load(game: Game, player_pk: int | None) -> Feelings:
    book = rulebook_of(game)
    state = (
        states.load(game, book, [player_pk])[player_pk]
        if player_pk
        else states.State(None, book, game.mood_half_life_seconds)
    )
    deaths, wins, losses = (state.streaks.get(k, Streak()).length for k in (DEATHS, WINS, LOSSES))
    mood = state.mood_at(timezone.now().timestamp())
    return Feelings(mood, deaths, wins, losses, state.mood.felt_at > 0, book, state.profiles)


def notable_events(player: Player) -> list[Event]:
    """The last half hour's few strong events, results and deaths, newest first. One query."""
    since = timezone.now() - RECENT
    latest = Event.objects.filter(player=player).order_by("-pk")[:EVENTS_SEARCHED]
    return [
        event
        for event in latest
        if min(event.occurred_at, event.created_at) >= since
        and (event.intensity >= STRONG or normalize_key(event.effective_type) in NOTABLE_TYPES)
    ][:MAX_NOTABLE]


def send_event(
    game: Game, player_id: str, event_type: str, event_id: str, data: dict[str, Any]
) -> None:
    """An event from another app, once per `event_id`."""
    sent = Submission(event_type, data, player_id=player_id, event_id=event_id)
    recording.record(game, [sent.read(rulebook_of(game))])


def try_event(game: Game, event_type: str, data: dict[str, Any]) -> Event:
    """An unsaved event with the rules' answer. Raises ValueError for data that cannot be read."""
    book = rulebook_of(game)
    sent = Submission(event_type.lower(), data).read(book)
    counts_as = book.counts_as(sent.type, sent.facts)
    analysis = analyse(book, Situation.of(book, sent.type, sent.facts, counts_as=counts_as))
    return Event(
        type=sent.type,
        data=data,
        counts_as=counts_as,
        guess=sent.guess and sent.guess._asdict(),
        has_rule=analysis.has_rule,
        **vars(analysis.answer),
    )


def describe_type(event_type: str) -> str:
    """What a shipped type means, such as "Won the match"; for any other, its name."""
    rule = defaults.rulebook().rule_for(event_type, {})
    return rule.reasoning if rule else event_type


@transaction.atomic
def assign_profiles(game: Game, player_id: str, **names: str) -> PlayerState:
    """Set `personality`, `region` or both. An empty name removes one."""
    state, _ = PlayerState.objects.update_or_create(
        player=players.lock(game, player_id), defaults=names
    )
    return state

"""Loads and saves what carries over between a player's events."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from math import prod

from agl.core import bulk
from agl.core.models import Game
from emotion.domain.avatar import MoodView, show
from emotion.domain.mood import Mood, Push, faded, pushed
from emotion.domain.rulebook import EmotionProfile, Rulebook
from emotion.domain.streaks import Streak, Streaks
from emotion.models import PlayerState

SAVED = PlayerState.objects.values_list("pk", "personality", "region", "streaks", *Mood._fields)


@dataclass
class State:
    player_pk: int | None
    book: Rulebook
    half_life: float
    profiles: tuple[EmotionProfile, ...] = ()
    mood: Mood = field(default_factory=Mood)
    streaks: Streaks = field(default_factory=dict)

    def feel(self, push: Push) -> MoodView:
        self.mood = pushed(self.book, self.mood, push, self.half_life)
        return show(self.book, self.mood, self.profiles)

    def mood_at(self, now: float) -> MoodView:
        return show(self.book, faded(self.mood, now, self.half_life), self.profiles)


def load(game: Game, book: Rulebook, player_pks: Iterable[int]) -> dict[int, State]:
    states = {pk: State(pk, book, game.mood_half_life_seconds) for pk in player_pks}
    if not states:
        return states
    for pk, personality, region, streaks, *mood in SAVED.filter(player__pk__among=states):
        state = states[pk]
        if personality or region:
            state.profiles = book.profiles(personality, region)
            state.half_life *= prod(profile.fade for profile in state.profiles)
        state.mood = Mood(*mood)
        state.streaks = {key: Streak(**streak) for key, streak in streaks.items()}
    return states


def saving(states: Iterable[State]) -> bulk.Write:
    rows = [
        {
            "player_id": state.player_pk,
            **state.mood._asdict(),
            "streaks": {key: streak._asdict() for key, streak in state.streaks.items()},
        }
        for state in states
    ]
    return bulk.upsert(PlayerState, rows, unique=["player_id"], replace=[*Mood._fields, "streaks"])

"""The event types that no rule covers, and what the model usually makes of them."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from django.db.models import Count, Q, Sum

from agl.core.models import Game, Job
from agl.core.money import NanoDollars
from agl.core.names import normalize_key
from agl.llm.models import CostEntry
from emotion.domain.guessing import Guess
from emotion.models import Event, Feedback
from emotion.services.guesses import guess_for
from emotion.services.rulebooks import current_rulebook

#: Only the latest are counted, so that the page opens as fast in a year as on the first day.
EVENTS_COUNTED = 50_000
FEEDBACK_COUNTED = 2000


@dataclass
class UnknownType:
    game: Game
    name: str
    events: int = 0
    cost: NanoDollars = 0
    #: How often the model gave each emotion, and the sum of the intensities that it gave.
    answers: Counter[str] = field(default_factory=Counter)
    intensities: dict[str, float] = field(default_factory=dict)
    said_right: int = 0
    said_wrong: int = 0
    suggestions: Counter[str] = field(default_factory=Counter)

    @cached_property
    def guess(self) -> Guess:
        return guess_for(self.name)

    @property
    def usual_emotion(self) -> str | None:
        return self.answers.most_common(1)[0][0] if self.answers else None

    @property
    def usual_intensity(self) -> float | None:
        usual = self.usual_emotion
        return round(self.intensities[usual] / self.answers[usual], 2) if usual else None

    @property
    def times_answered(self) -> int:
        return self.answers.total()

    @property
    def agreement(self) -> int:
        """The percentage of the model's answers that were the usual one."""
        return round(100 * max(self.answers.values(), default=0) / max(self.times_answered, 1))

    @property
    def suggested_emotion(self) -> str | None:
        return self.suggestions.most_common(1)[0][0] if self.suggestions else None


def unknown_types(among: list[Game] | None) -> list[UnknownType]:
    """Of these games, or of all. The most frequent first."""
    games = {game.pk: game for game in among or Game.objects.all()}
    events = Event.objects.filter(Q(game__in=among) if among else Q(), has_rule=False)
    oldest = events.order_by("-pk").values_list("pk", "created_at")[EVENTS_COUNTED:].first()
    if oldest:
        events = events.filter(pk__gt=oldest[0])

    found: dict[tuple[int, str], UnknownType] = {}
    groups = events.values_list("game", "type", "emotion", "refinement")
    for game_id, name, emotion, refinement, count, intensity in groups.annotate(
        Count("pk"), Sum("intensity")
    ):
        item = found.setdefault((game_id, normalize_key(name)), UnknownType(games[game_id], name))
        item.events += count
        if refinement == Job.Status.DONE:
            item.answers[emotion] += count
            item.intensities[emotion] = item.intensities.get(emotion, 0) + intensity

    # From the ledger, since a call that failed was paid for too.
    calls = CostEntry.objects.filter(game__in=games, feature="emotion")
    if oldest:
        calls = calls.filter(created_at__gte=oldest[1])
    for game_id, name, cost in calls.values_list("game", "subject").annotate(Sum("cost")):
        if paid_for := found.get((game_id, normalize_key(name))):
            paid_for.cost += int(cost)

    _add_feedback(found)
    books = {pk: current_rulebook(pk) for pk in {game_id for game_id, _ in found}}
    open_items = [
        item for item in found.values() if not books[item.game.pk].for_type(item.name).is_covered
    ]
    return sorted(open_items, key=lambda item: (-item.events, item.name))


def _add_feedback(found: dict[tuple[int, str], UnknownType]) -> None:
    latest = Feedback.objects.order_by("-created_at")[:FEEDBACK_COUNTED]
    for game_id, name, correct, emotion in latest.values_list(
        "event__game", "event__type", "correct", "emotion"
    ):
        if item := found.get((game_id, normalize_key(name))):
            item.said_right += correct
            item.said_wrong += not correct
            item.suggestions.update([emotion] if emotion else [])

"""What REI remembers of a player: how they want to be coached, and where they went wrong."""

from collections.abc import Iterable
from typing import Any

from django.db import transaction

from agl.core import players
from agl.core.models import Game, Player
from rei.domain.coaching.decisions import Decision, DecisionKind, Grade
from rei.domain.narration.bank import Locale
from rei.domain.online.student import Level, Student, Style
from rei.models import Mistake, Preferences

RECENT_MISTAKES = 10


def find(game: Game, player_id: str) -> Preferences:
    """The defaults, unsaved, for a player who has none."""
    stored = Preferences.objects.filter(player__game=game, player__external_id=player_id)
    return stored.first() or Preferences()


def of(player: Player) -> Preferences:
    return getattr(player, "rei_preferences", None) or Preferences()


def locale_for(player: Player | None, asked: Locale | None) -> Locale:
    return asked or Locale((player and of(player).language) or Locale.EN)


@transaction.atomic
def replace(game: Game, player_id: str, **values: str) -> Preferences:
    preferences = Preferences(player=players.lock(game, player_id), **values)
    preferences.save()
    return preferences


def note_mistakes(player: Player, deal: str, decisions: Iterable[Decision]) -> None:
    mistakes = [
        Mistake(player=player, deal=deal, step=decision.step, verdict=decision.verdict)
        for decision in decisions
        if decision.step is not None and decision.grade is Grade.QUESTIONABLE
    ]
    Mistake.objects.bulk_create(mistakes, ignore_conflicts=True)


def student(player: Player, *, apart_from_deal: str = "") -> Student:
    """A hand's own mistakes are left out, since they would tell of its later steps."""
    preferences = of(player)
    recent = player.rei_mistakes.exclude(deal=apart_from_deal).order_by("-pk")[:RECENT_MISTAKES]
    kinds = dict.fromkeys(recent.values_list("verdict", flat=True))
    mistakes = tuple(DecisionKind(kind) for kind in kinds if kind in list(DecisionKind))
    return Student(preferences.goals, Style(preferences.style), Level(preferences.level), mistakes)


def export(player: Player) -> dict[str, Any]:
    stored = Preferences.objects.filter(player=player)
    mistakes = player.rei_mistakes.values("created_at", "verdict", "step")
    return {
        "preferences": stored.values("goals", "style", "level", "language").first(),
        "mistakes": mistakes,
    }

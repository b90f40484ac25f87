"""Each game's rulebook, and this process's cache of what it has answered with it."""

import threading
import time
from dataclasses import replace
from decimal import Decimal
from typing import Any

from cachetools import TTLCache

from agl.core.caching import ttl_cache
from agl.core.models import Game
from emotion import defaults
from emotion.domain.analysis import EventAnalysis, Situation, analyse
from emotion.domain.conditions import Condition, parse_condition
from emotion.domain.rulebook import Emotion, EmotionProfile, Multiplier, Rulebook, in_order
from emotion.models import EventRule, GameEmotion, GameMultiplier, GameProfile

CACHE_SECONDS = 30 * 60
MAX_CACHED = 10_000


class RuleEngine:
    """A rulebook and its cached analyses. An edit makes a new engine, so none goes stale."""

    def __init__(self, book: Rulebook, source: object = None) -> None:
        self.book = book
        #: The rows that the book was made from.
        self.source = source
        self._cache = TTLCache[Situation, EventAnalysis](MAX_CACHED, CACHE_SECONDS, time.time)
        self._lock = threading.Lock()

    def analyse(self, situation: Situation) -> tuple[EventAnalysis, bool]:
        """The analysis, and whether it came from the cache."""
        with self._lock:
            try:
                return self._cache[situation], True
            except KeyError:
                analysis = self._cache[situation] = analyse(self.book, situation)
                return analysis, False


_engines: dict[int, RuleEngine] = {}


def rulebook_of(game: Game) -> Rulebook:
    return engine_of(game.pk).book


@ttl_cache
def engine_of(game_id: int) -> RuleEngine:
    rows = _rows(game_id)
    source = (
        list(Game.objects.filter(pk=game_id).values_list("created_at", "cache_generation")),
        [[_values(row) for row in table] for table in rows],
    )
    current = _engines.get(game_id)
    if current is None or current.source != source:
        current = _engines[game_id] = RuleEngine(_overlay(*rows), source)
    return current


def current_rulebook(game_id: int) -> Rulebook:
    """Read now, so it has this transaction's own changes."""
    return _overlay(*_rows(game_id))


def rulebook_with(draft: EventRule) -> Rulebook:
    """The game's rulebook as it would be with this rule saved."""
    emotions, rules, multipliers, profiles = _rows(draft.game_id)
    rules = [draft if row.pk == draft.pk else row for row in rules]
    return _overlay(emotions, rules if draft in rules else [*rules, draft], multipliers, profiles)


def _rows(game_id: int) -> list[Any]:
    tables = (GameEmotion, EventRule, GameMultiplier, GameProfile)
    return [list(table.objects.filter(game=game_id).order_by("pk")) for table in tables]


def _values(row: Any) -> list[object]:
    return [getattr(row, column.attname) for column in row._meta.concrete_fields]


def _overlay(
    emotions: list[GameEmotion],
    rules: list[EventRule],
    multipliers: list[GameMultiplier],
    profiles: list[GameProfile],
) -> Rulebook:
    shipped = defaults.rulebook()
    all_emotions = {**shipped.emotions, **{row.name: _emotion(row) for row in emotions}}
    own = [row.as_rule() for row in rules if not row.emotion or row.emotion in all_emotions]
    by_name = {multiplier.name: multiplier for multiplier in shipped.multipliers}
    by_name |= {row.name: _multiplier(row, by_name.get(row.name)) for row in multipliers}
    return replace(
        shipped,
        emotions=all_emotions,
        rules=in_order(own, shipped.rules),
        multipliers=tuple(by_name.values()),
        personalities={
            **shipped.personalities,
            **_profiles(profiles, GameProfile.Kind.PERSONALITY),
        },
        regions={**shipped.regions, **_profiles(profiles, GameProfile.Kind.REGION)},
    )


def _emotion(row: GameEmotion) -> Emotion:
    base = defaults.rulebook().emotion(row.name)
    return Emotion(
        row.name,
        row.action,
        valence=base.valence if row.valence is None else float(row.valence),
        arousal=base.arousal if row.arousal is None else float(row.arousal),
        expression={row.expression: 1} if row.expression else base.expression,
    )


def _multiplier(row: GameMultiplier, shipped: Multiplier | None) -> Multiplier:
    base = shipped or Multiplier(row.name, Condition(), Decimal(1), row.name.replace("_", " "))
    return replace(
        base,
        factor=row.factor,
        condition=parse_condition(row.condition) if row.condition else base.condition,
        emotions=frozenset(row.emotion_names) or base.emotions,
        note=row.note or base.note,
        confidence=base.confidence if row.confidence is None else float(row.confidence),
    )


def _profiles(rows: list[GameProfile], kind: str) -> dict[str, EmotionProfile]:
    return {
        row.name: EmotionProfile(
            row.name, row.positive, row.negative, float(row.fade), row.swaps, row.actions
        )
        for row in rows
        if row.kind == kind
    }

"""The answer to an event, from its row."""

from collections.abc import Mapping
from typing import Any, Literal
from uuid import UUID

from django.db.models import QuerySet
from typing_extensions import TypedDict

from agl.core.api.schemas import Refinement, refinement_of
from agl.core.money import to_dollars
from emotion.domain.avatar import MoodView
from emotion.models import Event, Method

#: An event's columns.
Row = dict[str, Any]

ANSWER_FIELDS = ("emotion", "intensity", "action", "confidence", "reasoning")


class RuleAnswer(TypedDict):
    emotion: str
    intensity: float
    action: str
    confidence: float
    reasoning: str


class GuessView(TypedDict):
    emotion: str
    intensity: float
    counts_as: str | None


class Answer(RuleAnswer):
    id: UUID
    method: Literal["rule", "cached", "ml"]
    cost: float
    cache_hit: bool
    latency_ms: float
    warnings: list[str]
    refinement: Refinement | None
    fallback_reason: str | None
    rule_answer: RuleAnswer | None
    mood: MoodView | None
    counts_as: str | None
    guess: GuessView | None


def answer_of(row: Mapping[str, Any]) -> Answer:
    return {
        "id": row["id"],
        "emotion": row["emotion"],
        "intensity": row["intensity"],
        "action": row["action"],
        "confidence": row["confidence"],
        "reasoning": row["reasoning"],
        "method": row["method"],
        "cost": to_dollars(row["cost"]),
        "cache_hit": row["method"] == Method.CACHED,
        "latency_ms": row["latency_ms"],
        "warnings": row["warnings"],
        "refinement": refinement_of(row["refinement"]),
        "fallback_reason": row["fallback_reason"] or None,
        "rule_answer": row["rule_answer"],
        "mood": row["mood"],
        "counts_as": row["counts_as"] or None,
        "guess": row["guess"],
    }


def history_of(events: QuerySet[Event] | list[Event]) -> list[dict[str, Any]]:
    """Each answer beside what was sent. Select the players with the events."""
    return [
        {
            **answer_of(vars(event)),
            "type": event.type,
            "data": event.data,
            "context": event.context,
            "text": event.text or None,
            "voice_arousal": event.voice_arousal,
            "player_id": event.player.external_id if event.player else None,
            "event_id": event.event_id or None,
            "timestamp": event.occurred_at,
            "created_at": event.created_at,
        }
        for event in events
    ]

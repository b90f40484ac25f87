"""Asks the model about events that the rules are unsure of, and stores what it says."""

from collections.abc import Mapping
from decimal import Decimal
from functools import partial
from typing import Any, NamedTuple

from django.db import transaction
from pydantic import BaseModel, Field

from agl.core import bulk, usage
from agl.core.models import Feature, Game, Job, Language, Player
from agl.llm import budgets
from agl.llm.lifecycle import register
from agl.llm.model_tasks import (
    Fallback,
    InvalidReply,
    ModelRequest,
    ModelTask,
    Replacement,
    price_paid,
    reply_of,
)
from agl.llm.questions import Question, data_turn
from emotion import defaults
from emotion.domain.analysis import scaled_by_voice, two_places
from emotion.domain.facts import Facts
from emotion.domain.grouping import grouped_facts
from emotion.domain.mood import Push
from emotion.domain.rulebook import NEUTRAL, EmotionProfile, Rulebook
from emotion.models import Event, Method
from emotion.services import states
from emotion.services.answers import ANSWER_FIELDS
from emotion.services.rulebooks import CACHE_SECONDS, rulebook_of
from emotion.services.states import State
from emotion.services.submissions import Submission

#: The model's share of a day's uncached events: the aim, and the limit.
TARGET_SHARE = 0.15
MAX_SHARE = 0.225
#: Calls a day before the share applies, so that a new game can try the model.
ALLOWANCE = 25
MAX_EXPLANATION_LENGTH = 300


class Classification(BaseModel):
    emotion: str
    intensity: float = Field(ge=0, le=1, strict=True)
    confidence: float = Field(ge=0, le=1, strict=True)
    explanation: str = Field(min_length=1)


# The title is part of the cache key of stored answers.
REPLY_SCHEMA: dict[str, Any] = Classification.model_json_schema() | {"title": "Reply"}


class UnsureEvent(NamedTuple):
    pk: str
    book: Rulebook
    sent: Submission
    facts: Facts
    state: State | None


class ClassifyEvent(ModelTask[UnsureEvent]):
    name = "emotion.classify"
    feature = Feature.EMOTION
    cache_seconds = CACHE_SECONDS

    def build(self, game: Game, unsure: UnsureEvent) -> ModelRequest:
        sent, state, emotions = unsure.sent, unsure.state, list(unsure.book.emotions)
        event = {
            "type": sent.type,
            "facts": grouped_facts(unsure.facts, sent.data, sent.context),
            "chat": sent.text,
            "temperament": [profile.name for profile in state.profiles] if state else [],
        }
        choice = {"emotion": {"type": "string", "enum": emotions}}
        question = Question(
            system=defaults.prompt().format(
                emotions=", ".join(emotions), language=Language(game.language).label
            ),
            messages=[data_turn({key: value for key, value in event.items() if value})],
            reply_schema=REPLY_SCHEMA | {"properties": REPLY_SCHEMA["properties"] | choice},
        )
        context = {"emotions": emotions, "asked_by": unsure.pk}
        return ModelRequest(question, sent.type, state.player_pk if state else None, context)

    def check(self, job: Job, document: Any) -> dict[str, Any]:
        reply = Classification.model_validate(document)
        emotion = reply.emotion.strip().lower()
        if emotion not in job.payload["context"]["emotions"]:
            raise InvalidReply("the emotion is not one of the game's")
        return {
            "emotion": emotion,
            "intensity": two_places(Decimal(str(reply.intensity))),
            "confidence": two_places(Decimal(str(reply.confidence))),
            "reasoning": reply.explanation.strip()[:MAX_EXPLANATION_LENGTH],
        }

    def apply(self, job: Job, reply: Any) -> list[Replacement]:
        assert job.finished_at is not None
        game, book, replacements = job.game, rulebook_of(job.game), []
        events = list(Event.objects.filter(job_id=job.pk, refinement=Job.Status.PENDING))
        known = states.load(game, book, {event.player_id for event in events if event.player_id})
        for event in events:
            profiles = known[event.player_id].profiles if event.player_id else ()
            changes = refined_columns(vars(event), job, book, profiles) | {"method": Method.CACHED}
            started_job, added_ms = str(event.pk) == job.payload["context"]["asked_by"], 0.0
            if started_job:
                waited_ms = round((job.finished_at - event.created_at).total_seconds() * 1000, 1)
                changes |= {"method": Method.ML, "cost": price_paid(job), "latency_ms": waited_ms}
                added_ms = waited_ms - event.latency_ms
            Event.objects.filter(pk=event.pk).update(**changes)
            replacements.append(Replacement(event.created_at, started_job, added_ms))
            if event.player_id and event.emotion == NEUTRAL:
                _move_mood(game, book, event, job)
        return replacements

    def fail(self, job: Job, reason: Fallback) -> None:
        waiting = Event.objects.filter(job_id=job.pk, refinement=Job.Status.PENDING)
        waiting.update(refinement=Job.Status.FAILED, fallback_reason=reason)
        if billed := budgets.cost_of(job):  # a reply that could not be used was still paid for
            Event.objects.filter(pk=job.payload["context"]["asked_by"]).update(cost=billed)


CLASSIFY = register(ClassifyEvent())


def max_calls_today(game: Game, uncounted: int) -> int:
    """`uncounted` is the uncached events of this request, which today's usage lacks so far."""
    uncached = usage.today(game, Feature.EMOTION).uncached + uncounted
    return max(ALLOWANCE, int(MAX_SHARE * uncached))


def refined_columns(
    row: Mapping[str, Any], job: Job, book: Rulebook, profiles: tuple[EmotionProfile, ...]
) -> dict[str, Any]:
    """The columns that change when the model's answer replaces the rules'."""
    reply = reply_of(job)
    return {
        **reply,
        "intensity": scaled_by_voice(reply["intensity"], row["voice_arousal"]),
        "action": book.action(reply["emotion"], profiles),
        "rule_answer": {name: row[name] for name in ANSWER_FIELDS},
        "refinement": Job.Status.DONE,
    }


@transaction.atomic
def _move_mood(game: Game, book: Rulebook, event: Event, job: Job, may_wait: bool = False) -> None:
    """The rules' neutral left the mood alone, so the model's answer counts as a late event."""
    assert event.player_id is not None
    players = Player.objects.select_for_update(no_key=True, skip_locked=not may_wait)
    player = players.filter(pk=event.player_id).first()
    if player is None:
        # The request that holds this player may be waiting for the job's row, so let go first.
        if not may_wait:
            transaction.on_commit(partial(_move_mood, game, book, event, job, True), robust=True)
        return
    state, reply = states.load(game, book, [player.pk])[player.pk], reply_of(job)
    # A moment early, so that it cannot overturn a result that came in the same batch.
    at = min(event.occurred_at, event.created_at).timestamp() - 0.001
    intensity = scaled_by_voice(reply["intensity"], event.voice_arousal)
    mood = state.feel(Push(reply["emotion"], intensity, at))
    bulk.run(states.saving([state]))
    Event.objects.filter(pk=event.pk).update(mood=mood)

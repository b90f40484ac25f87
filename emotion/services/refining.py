"""Asks the model about events that the rules are unsure of, and stores what it says."""

from collections import defaultdict
from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any

from django.db import transaction
from pydantic import BaseModel, Field

from agl.core import bulk, usage
from agl.core.models import Feature, Game, Job, Language, Player
from agl.llm.asking import Ask, Ticket, ask_many, cached
from agl.llm.purposes import InvalidReply, Purpose, fallback_of, price_paid, reply_of
from agl.llm.questions import Question, data_turn
from emotion import defaults
from emotion.domain.analysis import two_places
from emotion.domain.facts import Facts
from emotion.domain.grouping import grouped_facts
from emotion.domain.mood import Push
from emotion.domain.rulebook import NEUTRAL, Profile, Rulebook
from emotion.models import Event, Method
from emotion.services import states
from emotion.services.answers import VERDICT_FIELDS
from emotion.services.rulebooks import CACHE_SECONDS, rulebook_of
from emotion.services.states import State
from emotion.services.submissions import Submission

TARGET_SHARE = 0.15
MAX_SHARE = 0.225
#: Calls a day before the share applies, so that a new game can try the model.
ALLOWANCE = 25
MAX_EXPLANATION_LENGTH = 300


class Reply(BaseModel):
    emotion: str
    intensity: float = Field(ge=0, le=1, strict=True)
    confidence: float = Field(ge=0, le=1, strict=True)
    explanation: str = Field(min_length=1)


REPLY_SCHEMA = Reply.model_json_schema()


def ask_about(
    game: Game, book: Rulebook, sent: Submission, facts: Facts, state: State | None, event_pk: str
) -> Ask:
    emotions = list(book.emotions)
    event = {
        "type": sent.type,
        "facts": grouped_facts(facts, sent.data, sent.context),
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
    context = {"emotions": emotions, "asked_by": event_pk}
    return Ask(question, sent.type, state.player_pk if state else None, context)


def submit(game: Game, asks: list[Ask], uncached: int) -> list[Ticket]:
    """`uncached` counts the requests in hand, which the day's figures do not hold yet."""
    if hits := cached(CLASSIFY, game, asks):
        return hits
    share = MAX_SHARE * (usage.today(game, Feature.EMOTION).uncached + uncached)
    return ask_many(CLASSIFY, game, asks, max_per_day=max(ALLOWANCE, int(share)))


def refined(
    row: Mapping[str, Any], job: Job, book: Rulebook, profiles: tuple[Profile, ...]
) -> dict[str, Any]:
    """The columns that change when the model's answer replaces the rules'."""
    reply = reply_of(job)
    return {
        **reply,
        "action": book.action(reply["emotion"], profiles),
        "rule_answer": {name: row[name] for name in VERDICT_FIELDS},
        "refinement": Job.Status.DONE,
    }


def _read(document: Any, job: Job) -> dict[str, Any]:
    reply = Reply.model_validate(document)
    emotion = reply.emotion.strip().lower()
    if emotion not in job.payload["context"]["emotions"]:
        raise InvalidReply("the emotion is not one of the game's")
    return {
        "emotion": emotion,
        "intensity": two_places(Decimal(str(reply.intensity))),
        "confidence": two_places(Decimal(str(reply.confidence))),
        "reasoning": reply.explanation.strip()[:MAX_EXPLANATION_LENGTH],
    }


def _store(job: Job) -> None:
    waiting = Event.objects.filter(job_id=job.pk, refinement=Job.Status.PENDING)
    if not job.is_done:
        waiting.update(refinement=Job.Status.FAILED, fallback_reason=fallback_of(job))
        return
    assert job.finished_at is not None
    game, book, events = job.game, rulebook_of(job.game), list(waiting)
    known = states.load(game, book, {event.player_id for event in events if event.player_id})
    tallies: dict[date, usage.Tally] = defaultdict(usage.Tally)
    for event in events:
        profiles = known[event.player_id].profiles if event.player_id else ()
        changes = refined(vars(event), job, book, profiles)
        tally = tallies[event.created_at.astimezone(game.zone).date()]
        tally.rule -= 1
        if str(event.pk) == job.payload["context"]["asked_by"]:
            waited_ms = round((job.finished_at - event.created_at).total_seconds() * 1000, 1)
            changes |= {"method": Method.ML, "cost": price_paid(job), "latency_ms": waited_ms}
            tally.ml += 1
            tally.latency_us += round((waited_ms - event.latency_ms) * 1000)
        else:  # it shared another event's call
            changes["method"] = Method.CACHED
            tally.cached += 1
            tally.saved += price_paid(job)
        Event.objects.filter(pk=event.pk).update(**changes)
        if event.player_id and event.emotion == NEUTRAL:
            _move_mood(game, book, event, job)
    for day, tally in sorted(tallies.items()):
        usage.count(game, Feature.EMOTION, tally, on=day)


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
    mood = state.feel(Push(reply["emotion"], reply["intensity"], at))
    bulk.run(states.saving([state]))
    Event.objects.filter(pk=event.pk).update(mood=mood)


CLASSIFY = Purpose("emotion.classify", Feature.EMOTION, _read, _store, CACHE_SECONDS)

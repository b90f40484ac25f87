"""Answers events and commits them. One event is a batch of one."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from operator import itemgetter
from typing import Any
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone

from agl.core import bulk, players, usage
from agl.core.group_commit import GroupCommit
from agl.core.ids import new_ids
from agl.core.models import Feature, Game, Job
from agl.core.names import normalize_key
from agl.llm import provider
from agl.llm.model_tasks import Fallback, price_paid
from agl.llm.submit import Ticket, submit_lock, submit_many
from emotion import tasks
from emotion.domain.analysis import Situation
from emotion.domain.facts import Facts
from emotion.domain.mood import Push
from emotion.domain.rulebook import NEUTRAL
from emotion.domain.streaks import LOST, WON, count_streaks
from emotion.models import Event, Method
from emotion.models.events import SCOPED_EVENT_ID
from emotion.services import states
from emotion.services.rulebooks import Analyst, analyst_of
from emotion.services.states import State
from emotion.services.submissions import Submission

Row = dict[str, Any]

MAX_TRIES = 3
OUTCOMES = WON | LOST
ID_TAKEN = "Nothing was stored: this event_id belongs to another player's event, shown here."
# The exclusion repeats the index's condition, without which it cannot be used.
NAMED_EVENTS = Event.objects.exclude(event_id="").alias(scoped_id=SCOPED_EVENT_ID)


@dataclass(slots=True)
class Draft:
    sent: Submission
    state: State | None
    facts: Facts
    #: Unix time. A client's clock may be wrong, but nothing happens in the future.
    at: float
    row: Row
    wants_model: bool


def record(game: Game, submissions: Sequence[Submission]) -> list[Row]:
    """Each event's stored row, in order. A repeated `event_id` gets the first one's row."""
    for _ in range(MAX_TRIES - 1):
        try:
            return _record(game, submissions)
        except IntegrityError:  # another request stored one of these ids since we looked
            continue
    return _record(game, submissions)


_record_with_others = GroupCommit(record)


def record_one(game: Game, sent: Submission) -> Row:
    """For a request that holds no lock. It may be committed along with other requests' events."""
    if not _will_ask(analyst_of(game.pk), sent):
        return _record_with_others(game, sent)
    with submit_lock.hold():
        return record(game, [sent])[0]


def _record(game: Game, submissions: Sequence[Submission]) -> list[Row]:
    analyst = analyst_of(game.pk)
    # With no player and no job there is one write, which needs no transaction around it.
    with ExitStack() as held:
        player_states: dict[str | None, State] = {}
        if names := {sent.player_id for sent in submissions if sent.player_id}:
            held.enter_context(transaction.atomic())
            pks = players.lock_many(game, names)
            loaded = states.load(game, analyst.book, pks.values())
            player_states = {name: loaded[pk] for name, pk in pks.items()}

        now = timezone.now()
        stored = _already_stored(game, submissions)
        rows, drafts = [], []
        for sent, pk in zip(submissions, new_ids(len(submissions)), strict=True):
            row, state = stored.get(sent.event_id), player_states.get(sent.player_id)
            if row and state and row["player_id"] != state.player_pk:
                row = row | {"warnings": [ID_TAKEN]}
            elif row is None:
                draft = _draft(game, analyst, sent, state, pk, now)
                drafts.append(draft)
                row = draft.row
                if sent.event_id:
                    stored[sent.event_id] = row
            rows.append(row)

        tally = usage.Tally()
        if unsure := [draft for draft in drafts if draft.wants_model]:
            held.enter_context(transaction.atomic())
            tally.saved = _consult(game, analyst, unsure, uncached=_uncached(drafts))
        if drafts:
            _finish_and_save(game, drafts, tally)
    return rows


def _will_ask(analyst: Analyst, sent: Submission) -> bool:
    return provider.is_configured() and (sent.force_ml or not analyst.book.rules_for(sent.type))


def _already_stored(game: Game, submissions: Sequence[Submission]) -> dict[str, Row]:
    ids = {f"{game.pk}:{sent.event_id}" for sent in submissions if sent.event_id}
    if not ids:
        return {}
    earlier = NAMED_EVENTS.filter(Q(scoped_id__among=ids))
    if not earlier.exists():  # nearly always, and far cheaper to ask than for every column
        return {}
    return {row["event_id"]: dict(row) for row in earlier.values()}


def _draft(
    game: Game, analyst: Analyst, sent: Submission, state: State | None, pk: str, now: datetime
) -> Draft:
    started = time.perf_counter()
    occurred_at = sent.timestamp or now
    at, facts = min(occurred_at, now).timestamp(), sent.facts
    if state:
        state.streaks, facts = count_streaks(state.streaks, normalize_key(sent.type), facts, at)
    profiles = state.profiles if state else ()
    analysis, remembered = analyst.analyse(
        Situation.of(analyst.book, sent.type, facts, profiles, sent.tone)
    )
    wants_model = sent.force_ml or not analysis.is_sure
    can_ask = wants_model and provider.is_configured()
    row = {
        "id": pk,
        "game_id": game.pk,
        "player_id": state.player_pk if state else None,
        "event_id": sent.event_id,
        "type": sent.type,
        "data": sent.data,
        "context": sent.context,
        "text": sent.text,
        "occurred_at": occurred_at,
        "created_at": now,
        **vars(analysis.verdict),
        # While the model could improve on it, the rules' answer is not a cached one.
        "method": Method.CACHED if remembered and not can_ask else Method.RULE,
        "cost": 0,
        "latency_ms": round((time.perf_counter() - started) * 1000, 3),
        "warnings": sent.warnings,
        "mood": None,
        "has_rule": analysis.has_rule,
        "job_id": None,
        "refinement": "",
        "fallback_reason": Fallback.NO_API_KEY if wants_model and not can_ask else "",
        "rule_answer": None,
    }
    return Draft(sent, state, facts, at, row, can_ask)


def _uncached(drafts: list[Draft]) -> int:
    return sum(draft.row["method"] == Method.RULE for draft in drafts)


def _consult(game: Game, analyst: Analyst, unsure: list[Draft], uncached: int) -> int:
    """Put each draft to the model, or take its cached answer. Returns what the cache saved."""
    events = [
        tasks.UnsureEvent(draft.row["id"], analyst.book, draft.sent, draft.facts, draft.state)
        for draft in unsure
    ]
    tickets = submit_many(
        tasks.CLASSIFY, game, events, lambda: tasks.max_calls_today(game, uncached)
    )
    return sum(_apply(analyst, *pair) for pair in zip(unsure, tickets, strict=True))


def _apply(analyst: Analyst, draft: Draft, ticket: Ticket) -> int:
    row, job = draft.row, ticket.job
    if job is None:
        row["fallback_reason"] = ticket.refusal
        return 0
    row["job_id"], row["refinement"] = job.pk, job.status
    if job.is_pending:
        return 0
    profiles = draft.state.profiles if draft.state else ()
    row |= tasks.refined_columns(row, job, analyst.book, profiles) | {"method": Method.CACHED}
    return price_paid(job)


def _finish_and_save(game: Game, drafts: list[Draft], tally: usage.Tally) -> None:
    moved: dict[int | None, State] = {}
    for draft in drafts:
        row, state = draft.row, draft.state
        if state:
            is_outcome = normalize_key(row["type"]) in OUTCOMES
            # As when the model answers later, so that a warm cache makes no difference.
            by_rule = row["rule_answer"]
            felt = by_rule if by_rule and by_rule["emotion"] != NEUTRAL else row
            row["mood"] = state.feel(Push(felt["emotion"], felt["intensity"], draft.at, is_outcome))
            moved[state.player_pk] = state
        tally.latency_us += round(row["latency_ms"] * 1000)
    tally.rule = _uncached(drafts)
    tally.cached = len(drafts) - tally.rule
    # In one order, so that two batches with the same ids cannot each wait for the other.
    rows = sorted((draft.row for draft in drafts), key=itemgetter("event_id"))
    bulk.run(
        bulk.insert(Event, rows),
        states.saving(moved.values()),
        usage.counting(game, Feature.EMOTION, tally),
    )


def pending_job_ids(rows: Sequence[Row]) -> list[UUID]:
    return [row["job_id"] for row in rows if row["refinement"] == Job.Status.PENDING]


def reload_pending(rows: Sequence[Row]) -> list[Row]:
    """The rows as they stand now, with any answer that the model has given since."""
    pending = [row for row in rows if row["refinement"] == Job.Status.PENDING]
    current = Event.objects.filter(pk__in=[row["id"] for row in pending]).values()
    by_id = {str(row["id"]): dict(row) for row in current}
    return [by_id.get(str(row["id"]), row) for row in rows]

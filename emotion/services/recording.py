"""Answers events and commits them. One event is a batch of one."""

import time
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from datetime import datetime
from operator import itemgetter

from django.db import IntegrityError, transaction
from django.utils import timezone

from agl.core import bulk, players, usage
from agl.core.group_commit import GroupCommit
from agl.core.ids import new_ids
from agl.core.models import Feature, Game
from agl.core.names import normalize_key
from agl.llm import provider
from agl.llm.model_tasks import Fallback, price_paid
from agl.llm.submit import Ticket, submit_many
from emotion import tasks
from emotion.domain.analysis import Situation
from emotion.domain.facts import Facts
from emotion.domain.guessing import UNSURE
from emotion.domain.mood import Push
from emotion.domain.rulebook import NEUTRAL, Rulebook
from emotion.domain.streaks import LOST, WON, count_streaks
from emotion.models import Event, Method
from emotion.services import states
from emotion.services.answers import Row
from emotion.services.repeats import EarlierEvents
from emotion.services.rulebooks import RuleEngine, engine_of
from emotion.services.states import State
from emotion.services.submissions import Submission

MAX_TRIES = 3
OUTCOMES = WON | LOST


@dataclass(slots=True)
class Draft:
    sent: Submission
    state: State | None
    facts: Facts
    #: Unix time. A client's clock may be wrong, but nothing happens in the future.
    at: float
    row: Row
    asks_model: bool


def record(game: Game, submissions: Sequence[Submission]) -> list[Row]:
    """Each event's stored row, in order. A repeated `event_id` gets the first one's row."""
    for _ in range(MAX_TRIES - 1):
        try:
            return _record(game, submissions)
        except IntegrityError:  # another request stored one of these ids since we looked
            continue
    return _record(game, submissions)


#: `record` for a request that holds no lock. It may share its commit with other requests.
record_in_group = GroupCommit(record)


def _record(game: Game, submissions: Sequence[Submission]) -> list[Row]:
    engine = engine_of(game.pk)
    # With no player and no job there is one write, which needs no transaction around it.
    with ExitStack() as held:
        player_states: dict[str | None, State] = {}
        if names := {sent.player_id for sent in submissions if sent.player_id}:
            held.enter_context(transaction.atomic())
            pks = players.lock_many(game, names)
            loaded = states.load(game, engine.book, pks.values())
            player_states = {name: loaded[pk] for name, pk in pks.items()}

        now, rows, drafts = timezone.now(), [], []
        events = [(sent, player_states.get(sent.player_id)) for sent in submissions]
        earlier = EarlierEvents(game, events)
        for (sent, state), pk in zip(events, new_ids(len(events)), strict=True):
            row = earlier.find(sent, state)
            sent.is_repeat = row is not None
            if row is None:
                drafts.append(_draft(game, engine, sent, state, pk, now))
                earlier.add(row := drafts[-1].row)
            rows.append(row)

        tally = usage.Tally()
        if unsure := [draft for draft in drafts if draft.asks_model]:
            held.enter_context(transaction.atomic())
            tally.saved = _ask_model(game, engine.book, unsure, uncached=_uncached(drafts))
        if drafts:
            _finish_and_save(game, drafts, tally)
    return rows


def _draft(
    game: Game, engine: RuleEngine, sent: Submission, state: State | None, pk: str, now: datetime
) -> Draft:
    started = time.perf_counter()
    occurred_at = sent.timestamp or now
    at, facts = min(occurred_at, now).timestamp(), sent.facts
    stand_in = sent.guess if game.answer_with_guess else None
    counts_as = (stand_in.counts_as or "") if stand_in else engine.book.counts_as(sent.type, facts)
    if state:
        effective_type = counts_as or normalize_key(sent.type)
        state.streaks, facts = count_streaks(state.streaks, effective_type, facts, at)
    profiles = state.profiles if state else ()
    analysis, was_cached = engine.analyse(
        Situation.of(
            engine.book,
            sent.type,
            facts,
            profiles,
            sent.tone,
            sent.voice_arousal,
            counts_as,
            stand_in,
        )
    )
    wants_model = sent.force_ml or not analysis.is_sure
    can_ask = wants_model and provider.is_configured()
    row = {
        "id": pk,
        "game_id": game.pk,
        "player_id": state.player_pk if state else None,
        "event_id": sent.event_id,
        "token_player_pk": state.player_pk if state and sent.is_from_token else 0,
        "type": sent.type,
        "data": sent.data,
        "context": sent.context,
        "text": sent.text,
        "voice_arousal": sent.voice_arousal,
        "occurred_at": occurred_at,
        "created_at": now,
        **vars(analysis.answer),
        # While the model could improve on it, the rules' answer is not a cached one.
        "method": Method.CACHED if was_cached and not can_ask else Method.RULE,
        "cost": 0,
        "latency_ms": round((time.perf_counter() - started) * 1000, 3),
        "warnings": sent.warnings,
        "mood": None,
        "has_rule": analysis.has_rule,
        "counts_as": counts_as,
        "guess": None if analysis.has_rule else (sent.guess or UNSURE)._asdict(),
        "job_id": None,
        "refinement": "",
        "fallback_reason": Fallback.NO_API_KEY if wants_model and not can_ask else "",
        "rule_answer": None,
    }
    return Draft(sent, state, facts, at, row, can_ask)


def _uncached(drafts: list[Draft]) -> int:
    return sum(draft.row["method"] == Method.RULE for draft in drafts)


def _ask_model(game: Game, book: Rulebook, unsure: list[Draft], uncached: int) -> int:
    """Put each draft to the model, or take its cached answer. Returns what the cache saved."""
    events = [
        tasks.UnsureEvent(draft.row["id"], book, draft.sent, draft.facts, draft.state)
        for draft in unsure
    ]
    tickets = submit_many(
        tasks.CLASSIFY, game, events, lambda: tasks.max_calls_today(game, uncached)
    )
    return sum(_apply_ticket(book, *pair) for pair in zip(unsure, tickets, strict=True))


def _apply_ticket(book: Rulebook, draft: Draft, ticket: Ticket) -> int:
    row, job = draft.row, ticket.job
    if job is None:
        row["fallback_reason"] = ticket.refusal
        return 0
    row["job_id"], row["refinement"] = job.pk, job.status
    if job.is_pending:
        return 0
    profiles = draft.state.profiles if draft.state else ()
    row |= tasks.refined_columns(row, job, book, profiles) | {"method": Method.CACHED}
    return price_paid(job)


def _finish_and_save(game: Game, drafts: list[Draft], tally: usage.Tally) -> None:
    moved: dict[int | None, State] = {}
    for draft in drafts:
        row, state = draft.row, draft.state
        if state:
            is_outcome = (row["counts_as"] or normalize_key(row["type"])) in OUTCOMES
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

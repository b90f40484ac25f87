"""From a request's side: get a cached answer, join a call in flight, start one, or hear why not."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from agl.core import jobs
from agl.core.locks import SoftLock
from agl.core.models import Game, Job
from agl.llm import budgets, provider
from agl.llm.models import BudgetDay, ClaudeModel
from agl.llm.purposes import Fallback, Purpose, worst_case
from agl.llm.questions import Question

#: Take one, before the transaction, for a request that is likely to ask. Askers queue for the
#: day's lock anyway, but there a burst of them would hold every connection of the pool.
turns_to_ask = SoftLock(timeout=0.5)


@dataclass(frozen=True)
class Ask:
    question: Question
    #: What the cost is reported under: an event type or a kind of answer. Never a user's text.
    subject: str
    #: The key of the player whose cap pays.
    player_pk: int | None = None
    #: JSON values for the purpose's `read` and `on_end`, at `job.payload["context"]`.
    context: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Ticket:
    """A job that is done (a cache hit) or pending, or else the reason for having none."""

    job: Job | None = None
    refusal: Fallback | None = None
    #: Whether this ask started the job, and so is the one that paid.
    is_new: bool = False


def ask(purpose: Purpose, game: Game, request: Ask) -> Ticket:
    """Call this in the transaction that stores whatever the answer belongs to.

    A pending job cannot end before that commits, so its `on_end` sees the stored row.
    """
    return (cached(purpose, game, [request]) or ask_many(purpose, game, [request]))[0]


def ask_many(
    purpose: Purpose, game: Game, asks: Sequence[Ask], *, max_per_day: int | None = None
) -> list[Ticket]:
    if not provider.is_configured():
        return [Ticket(refusal=Fallback.NO_API_KEY)] * len(asks)
    keys = [_cache_key(purpose, item.question) for item in asks]
    with transaction.atomic(savepoint=False):
        # The day's lock queues the askers, so that alike questions cannot each start a job.
        desk = _Desk(purpose, game, max_per_day, lock=any(keys) or max_per_day is not None)
        known = _lock_shared(game, set(keys))
        tickets = []
        for item, key in zip(asks, keys, strict=True):
            ticket = Ticket(known[key]) if key in known else desk.start(item, key)
            if key and ticket.job:
                known[key] = ticket.job
            tickets.append(ticket)
        return tickets


def cached(purpose: Purpose, game: Game, asks: Sequence[Ask]) -> list[Ticket] | None:
    """The tickets, if the cache answers every ask. It takes no lock and starts nothing."""
    keys = [_cache_key(purpose, item.question) for item in asks]
    fresh = {job.cache_key: job for job in _with_keys(game, keys) if _is_fresh(job)}
    return [Ticket(fresh[key]) for key in keys] if all(key in fresh for key in keys) else None


def clear_cache(purpose: Purpose, game: Game) -> None:
    answered = Job.objects.filter(game=game, kind=purpose.name, status=Job.Status.DONE)
    answered.exclude(cache_key="").update(cache_key="")


class _Desk:
    """Starts the jobs that today's budget and share leave room for."""

    def __init__(self, purpose: Purpose, game: Game, max_per_day: int | None, lock: bool) -> None:
        self.purpose, self.game, self.max_per_day = purpose, game, max_per_day
        day = budgets.open_day(game, purpose.feature, game.today(), lock=lock)
        self.standing = budgets.Standing(budgets.budget_of(game, purpose.feature), day)
        self.models: dict[str, ClaudeModel | None] = {}

    def start(self, item: Ask, cache_key: str) -> Ticket:
        if refusal := self._refusal(item):
            return Ticket(refusal=refusal)
        if self.max_per_day is not None:
            self.standing.day.questions += 1
            BudgetDay.objects.filter(pk=self.standing.day.pk).update(questions=F("questions") + 1)
        job = Job(
            game=self.game,
            player_id=item.player_pk,
            kind=self.purpose.name,
            payload={
                "question": item.question.model_dump(),
                "subject": item.subject[:100],
                "context": item.context,
            },
            lease_seconds=self.purpose.lease_seconds,
            cache_key=cache_key,
            cache_seconds=self.purpose.cache_seconds,
        )
        return Ticket(jobs.enqueue(job), is_new=True)

    def _refusal(self, item: Ask) -> Fallback | None:
        name = item.question.model
        if name not in self.models:
            self.models[name] = provider.priced_model(name)
        model = self.models[name]
        if model is None or model.pause_end:
            return Fallback.PROVIDER
        amount = worst_case(item.question, model, timezone.now()).amount
        if not budgets.could_afford(self.standing, item.player_pk, amount):
            return Fallback.BUDGET
        if self.max_per_day is not None and self.standing.day.questions >= self.max_per_day:
            return Fallback.ML_RATE
        return None


def _cache_key(purpose: Purpose, question: Question) -> str:
    return question.digest if purpose.cache_seconds else ""


def _with_keys(game: Game, keys: Iterable[str]) -> QuerySet[Job]:
    # The exclusion repeats the index's condition, without which SQLite will not use it.
    shared = Job.objects.filter(game=game).exclude(cache_key="").defer("payload")
    return shared.filter(cache_key__in={key for key in keys if key})


def _is_fresh(job: Job) -> bool:
    if not (job.is_done and job.finished_at):
        return False
    return timezone.now() < job.finished_at + timedelta(seconds=job.cache_seconds)


def _lock_shared(game: Game, keys: set[str]) -> dict[str, Job]:
    """The jobs that alike questions can still use. An expired one gives up its key."""
    usable = {}
    for job in _with_keys(game, keys).select_for_update(no_key=True).order_by("pk"):
        if job.is_pending or _is_fresh(job):
            usable[job.cache_key] = job
        else:
            Job.objects.filter(pk=job.pk).update(cache_key="")
    return usable

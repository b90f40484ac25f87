"""Submits a model task: finds a cached answer, joins a call in flight, starts a job, or refuses."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from agl.core import jobs
from agl.core.models import Game, Job
from agl.llm import budgets, gateway, provider
from agl.llm.budgets import RefusalCause
from agl.llm.model_tasks import Fallback, Input, ModelRequest, ModelTask
from agl.llm.models import BudgetDay, ClaudeModel

LEASE_MARGIN_SECONDS = 10
FALLBACKS = {
    RefusalCause.BUDGET: Fallback.BUDGET,
    RefusalCause.PLAYER_CAP: Fallback.BUDGET,
    RefusalCause.ML_RATE: Fallback.ML_RATE,
    RefusalCause.UNAVAILABLE: Fallback.PROVIDER,
}


@dataclass(frozen=True)
class Ticket:
    """A job that is done (a cache hit) or pending, or else the reason for having none."""

    job: Job | None = None
    refusal: Fallback | None = None
    #: Whether this request started the job, and so is the one that pays.
    is_new: bool = False


def submit(task: ModelTask[Input], game: Game, item: Input) -> Ticket:
    """Call this in the transaction that stores the local answer. It never waits for the model.

    A pending job cannot end before that commits, so the task's `apply` sees the stored row.
    """
    return submit_many(task, game, [item])[0]


def submit_many(
    task: ModelTask[Input],
    game: Game,
    items: Sequence[Input],
    max_per_day: Callable[[], int] | None = None,
) -> list[Ticket]:
    """`max_per_day` limits the day's jobs. It is called only if the cache cannot answer."""
    if not provider.is_configured():
        return [Ticket(refusal=Fallback.NO_API_KEY)] * len(items)
    requests = [task.build(game, item) for item in items]
    keys = [each.question.digest if task.cache_seconds else "" for each in requests]
    cached = {job.cache_key: job for job in _with_keys(game, keys) if _is_fresh(job)}
    if all(key in cached for key in keys):
        return [Ticket(cached[key]) for key in keys]
    limit = max_per_day() if max_per_day else None
    with transaction.atomic(savepoint=False):
        # The lock on the day's row keeps equal questions from each starting a job.
        starter = _JobStarter(task, game, limit, lock=any(keys) or limit is not None)
        known = _lock_shared(game, set(keys))
        tickets = []
        for request, key in zip(requests, keys, strict=True):
            ticket = Ticket(known[key]) if key in known else starter.start(request, key)
            if key and ticket.job:
                known[key] = ticket.job
            tickets.append(ticket)
        starter.save_counts()
        return tickets


def clear_cache(task: ModelTask[Any], game: Game) -> None:
    answered = Job.objects.filter(game=game, kind=task.name, status=Job.Status.DONE)
    answered.exclude(cache_key="").update(cache_key="")


class _JobStarter:
    """Starts the jobs that today's budget and limit leave room for."""

    def __init__(self, task: ModelTask[Any], game: Game, limit: int | None, lock: bool) -> None:
        self.task, self.game, self.limit = task, game, limit
        day = budgets.open_day(game, task.feature, lock=lock)
        self.status = budgets.BudgetStatus(budgets.budget_of(game, task.feature), day)
        self.models: dict[str, ClaudeModel | None] = {}
        self.counts = Counter[str]()

    def start(self, request: ModelRequest, cache_key: str) -> Ticket:
        if gateway.missing_setting(request.question.model):
            return Ticket(refusal=Fallback.NO_API_KEY)
        if cause := self._refusal(request):
            self.counts[cause.value] += 1
            return Ticket(refusal=FALLBACKS[cause])
        if self.limit is not None:
            self.status.day.questions += 1
            self.counts["questions"] += 1
        job = Job(
            game=self.game,
            player_id=request.player_pk,
            kind=self.task.name,
            payload={
                "question": request.question.model_dump(),
                "subject": request.subject[:100],
                "context": request.context,
            },
            lease_seconds=round(self.task.timeout_seconds) + LEASE_MARGIN_SECONDS,
            cache_key=cache_key,
            cache_seconds=self.task.cache_seconds,
        )
        return Ticket(jobs.enqueue(job), is_new=True)

    def save_counts(self) -> None:
        if self.counts:
            added = {name: F(name) + count for name, count in self.counts.items()}
            BudgetDay.objects.filter(pk=self.status.day.pk).update(**added)

    def _refusal(self, request: ModelRequest) -> RefusalCause | None:
        name = request.question.model
        if name not in self.models:
            self.models[name] = provider.priced_model(name)
        model = self.models[name]
        if model is None or model.pause_end:
            return RefusalCause.UNAVAILABLE
        amount = budgets.worst_case(request.question, model, timezone.now()).amount
        if cause := budgets.shortfall(self.status, request.player_pk, amount):
            return cause
        if self.limit is not None and self.status.day.questions >= self.limit:
            return RefusalCause.ML_RATE
        return None


def _with_keys(game: Game, keys: Iterable[str]) -> QuerySet[Job]:
    # The exclusion repeats the index's condition, without which SQLite will not use it.
    shared = Job.objects.filter(game=game).exclude(cache_key="").defer("payload")
    return shared.filter(cache_key__in={key for key in keys if key})


def _is_fresh(job: Job) -> bool:
    if not (job.is_done and job.finished_at):
        return False
    return timezone.now() < job.finished_at + timedelta(seconds=job.cache_seconds)


def _lock_shared(game: Game, keys: set[str]) -> dict[str, Job]:
    """The jobs that equal questions can still use. An expired one loses its cache key."""
    usable = {}
    for job in _with_keys(game, keys).select_for_update(no_key=True).order_by("pk"):
        if job.is_pending or _is_fresh(job):
            usable[job.cache_key] = job
        else:
            Job.objects.filter(pk=job.pk).update(cache_key="")
    return usable

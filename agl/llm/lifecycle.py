"""Runs a model task's job: reserve, call, check, settle, then apply or fail, and count."""

import json
import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import partial
from typing import Any, TypeVar

from django.db import transaction
from django.utils import timezone

from agl.core import jobs, usage
from agl.core.database import release_connection
from agl.core.models import Feature, Game, Job
from agl.core.money import NanoDollars
from agl.core.storable import check_storable
from agl.llm import budgets, gateway, provider
from agl.llm.gateway.results import CallResult
from agl.llm.model_tasks import (
    Fallback,
    InvalidReply,
    ModelTask,
    Replacement,
    fallback_of,
    price_paid,
    reply_of,
)
from agl.llm.models import ClaudeModel, Outcome
from agl.llm.questions import Question

logger = logging.getLogger(__name__)

# After a long outage, stale questions must not spend the new day's budget.
MAX_JOB_AGE = timedelta(hours=1)

CODE_FENCE = re.compile(r"```(?:json)?(.*)```", re.DOTALL | re.IGNORECASE)

AnyTask = TypeVar("AnyTask", bound=ModelTask[Any])

registered: dict[str, ModelTask[Any]] = {}


def register(task: AnyTask) -> AnyTask:
    """Let this process run the task's jobs. Every process imports each app's `tasks.py`."""
    registered[task.name] = task
    jobs.kinds[task.name] = jobs.Kind(partial(_run, task), partial(_end, task))
    return task


def count_replacements(
    game: Game, feature: Feature, replacements: Sequence[Replacement], price: NanoDollars
) -> None:
    """Recount answers that were first counted as local, each on the day that it was given."""
    tallies: dict[date, usage.Tally] = defaultdict(usage.Tally)
    for each in replacements:
        tally = tallies[each.answered_at.astimezone(game.zone).date()]
        tally.rule -= 1
        tally.latency_us += round(each.added_latency_ms * 1000)
        if each.started_job:
            tally.ml += 1
        else:
            tally.cached += 1
            tally.saved += price
    for day, tally in sorted(tallies.items()):
        usage.count(game, feature, tally, on=day)


def _run(task: ModelTask[Any], job: Job) -> Any:
    if job.result is not None:  # the last attempt was paid for, and died before it ended
        return job.result
    if timezone.now() - job.created_at > MAX_JOB_AGE:
        raise jobs.Failed(Fallback.PROVIDER)
    if not task.is_wanted(job):
        raise jobs.Failed(Fallback.TOO_LATE if job.attempts == 1 else Fallback.PROVIDER)
    question = Question.model_validate(job.payload["question"])
    model = _callable_model(question.model)
    gateway.load_sdk()
    call = budgets.worst_case(question, model, expires_at=job.due_at)
    call.game, call.feature = job.game, task.feature
    call.player_id, call.job_id, call.subject = job.player_id, job.pk, job.payload["subject"]
    if not budgets.reserve(call):
        # Calls in flight hold their worst case, and will give most of it back.
        raise jobs.NotYet if budgets.may_fit_later(call) else jobs.Failed(Fallback.BUDGET)
    release_connection()
    result = gateway.call(question, model, task.timeout_seconds)
    result, reply = _check(task, job, result)
    # Together, so that an answer which was paid for is never asked for again.
    with transaction.atomic():
        budgets.settle(call, result)
        if result.outcome == Outcome.OK:
            job.result = {"reply": reply, "cost": budgets.cost_of(job)}
            jobs.held(job).update(result=job.result)
    provider.record(model, result)
    if result.outcome == Outcome.OK:
        return job.result
    if result.may_retry:
        raise jobs.Retry(Fallback.PROVIDER, result.retry_after_seconds)
    is_service = result.outcome in provider.SERVICE_FAILURES
    raise jobs.Failed(Fallback.PROVIDER if is_service else Fallback.INVALID_REPLY)


def _end(task: ModelTask[Any], job: Job) -> None:
    if job.is_done:
        count_replacements(job.game, task.feature, task.apply(job, reply_of(job)), price_paid(job))
    else:
        task.fail(job, fallback_of(job))


def _check(task: ModelTask[Any], job: Job, result: CallResult) -> tuple[CallResult, Any]:
    if result.outcome != Outcome.OK:
        return result, None
    try:
        document = parse_reply(result.text)
        check_storable(document)
        return result, task.check(job, document)
    except InvalidReply as error:
        detail = str(error)[:200]
    except (ValueError, RecursionError):
        detail = "the reply did not fit its schema"
    except Exception:  # the call must be billed whatever the check does
        logger.exception("Could not read the reply to %s", job)
        detail = "the reply could not be read"
    return replace(result, outcome=Outcome.INVALID_REPLY, detail=detail), None


def parse_reply(text: str) -> Any:
    """A proxy that drops the reply's schema gets JSON inside a code fence, perhaps with prose."""
    fenced = None if text.lstrip().startswith("{") else CODE_FENCE.search(text)
    return json.loads(fenced[1] if fenced else text)


def _callable_model(name: str) -> ClaudeModel:
    if gateway.missing_setting(name):
        raise jobs.Failed(Fallback.NO_API_KEY)
    model = provider.priced_model(name)
    if model is None:
        raise jobs.Failed(Fallback.PROVIDER)
    if pause_end := model.pause_end:
        raise jobs.Retry(Fallback.PROVIDER, (pause_end - timezone.now()).total_seconds())
    return model

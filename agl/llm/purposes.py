"""The things that apps ask the model for, and how each one's job is run."""

import json
import logging
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from django.conf import settings
from django.db import transaction
from django.utils import timezone

from agl.core import jobs
from agl.core.database import release_connection
from agl.core.models import Feature, Job
from agl.core.money import NanoDollars
from agl.core.storable import check_storable
from agl.llm import budgets, gateway, provider
from agl.llm.models import ClaudeModel, Outcome, Reservation
from agl.llm.questions import Question

logger = logging.getLogger(__name__)

LEASE_MARGIN_SECONDS = 10
# After a long outage, stale questions must not spend the new day's budget.
WORTH_ASKING_FOR = timedelta(hours=1)


class Fallback(StrEnum):
    """Why a wanted model answer was not made or not used."""

    NO_API_KEY = "no_api_key"
    BUDGET = "budget"
    ML_RATE = "ml_rate"
    PROVIDER = "provider"
    INVALID_REPLY = "invalid_reply"


class InvalidReply(ValueError):
    """The reply must not be used. The message goes in the ledger, so it quotes no user's text."""


@dataclass(frozen=True)
class Purpose:
    """One use of the model. Making one, at import time, registers its kind of job."""

    #: The job's kind, such as "emotion.classify".
    name: str
    feature: Feature
    #: Checks the reply's JSON and returns what to keep, as JSON values. Raises ValueError.
    read: Callable[[Any, Job], Any]
    #: Runs once, in the transaction that ends the job. If the answer is cached, it must not
    #: lock a player: a request may hold that player while it waits for the job's row.
    on_end: Callable[[Job], None] = lambda job: None
    #: How long alike questions in a game share one answer. Zero shares nothing.
    cache_seconds: int = 0
    #: Multiplies AGL_MODEL_TIMEOUT_SECONDS, for long answers.
    patience: float = 1

    def __post_init__(self) -> None:
        jobs.kinds[self.name] = jobs.Kind(self._run, self.on_end)

    @property
    def timeout_seconds(self) -> float:
        return float(settings.AGL_MODEL_TIMEOUT_SECONDS * self.patience)

    @property
    def lease_seconds(self) -> int:
        return round(self.timeout_seconds) + LEASE_MARGIN_SECONDS

    def _run(self, job: Job) -> Any:
        if job.result is not None:  # the last attempt was paid for, and died before it ended
            return job.result
        if timezone.now() - job.created_at > WORTH_ASKING_FOR:
            raise jobs.Failed(Fallback.PROVIDER)
        question = Question.model_validate(job.payload["question"])
        model = _callable_model(question.model)
        gateway.load_sdk()
        call = worst_case(question, model, expires_at=job.due_at)
        call.game, call.feature, call.date = job.game, self.feature, job.game.today()
        call.player_id, call.job_id, call.subject = job.player_id, job.pk, job.payload["subject"]
        if not budgets.reserve(call):
            # Calls in flight hold their worst case, and will give most of it back.
            raise jobs.NotYet if budgets.may_fit_later(call) else jobs.Failed(Fallback.BUDGET)
        release_connection()
        result = gateway.call(
            question, disable_thinking=model.disable_thinking, timeout_seconds=self.timeout_seconds
        )
        result, reply = self._check(result, job)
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

    def _check(self, result: gateway.CallResult, job: Job) -> tuple[gateway.CallResult, Any]:
        if result.outcome != Outcome.OK:
            return result, None
        try:
            document = json.loads(result.text)
            check_storable(document)
            return result, self.read(document, job)
        except InvalidReply as error:
            detail = str(error)[:200]
        except (ValueError, RecursionError):
            detail = "the reply did not fit its schema"
        except Exception:  # the call must be billed whatever the reader does
            logger.exception("Could not read the reply to %s", job)
            detail = "the reply could not be read"
        return replace(result, outcome=Outcome.INVALID_REPLY, detail=detail), None


def worst_case(question: Question, model: ClaudeModel, expires_at: datetime) -> Reservation:
    """An unsaved reservation for the most that a question can cost."""
    assert model.input_price is not None
    assert model.output_price is not None
    call = Reservation(
        model=model.name,
        input_price=model.input_price,
        output_price=model.output_price,
        expires_at=expires_at,
    )
    call.amount = call.price_of(question.max_input_tokens, question.max_tokens)
    return call


def reply_of(job: Job) -> Any:
    """What the purpose's `read` kept, for a job that is done."""
    assert job.result is not None
    return job.result["reply"]


def price_paid(job: Job) -> NanoDollars:
    """What a job that is done cost."""
    assert job.result is not None
    return int(job.result["cost"])


def fallback_of(job: Job) -> Fallback | None:
    if not job.failure:
        return None
    return Fallback(job.failure) if job.failure in list(Fallback) else Fallback.PROVIDER


def _callable_model(name: str) -> ClaudeModel:
    if not provider.is_configured():
        raise jobs.Failed(Fallback.NO_API_KEY)
    model = provider.priced_model(name)
    if model is None:
        raise jobs.Failed(Fallback.PROVIDER)
    if pause_end := model.pause_end:
        raise jobs.Retry(Fallback.PROVIDER, (pause_end - timezone.now()).total_seconds())
    return model

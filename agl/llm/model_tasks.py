"""What an app declares, in its `tasks.py`, for each thing that it asks the model."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Any, Generic, TypeVar

from django.conf import settings

from agl.core.models import Feature, Game, Job
from agl.core.money import NanoDollars
from agl.llm.questions import Question

Input = TypeVar("Input")


class Fallback(StrEnum):
    """Why a wanted model answer was not made or not used."""

    NO_API_KEY = "no_api_key"
    BUDGET = "budget"
    ML_RATE = "ml_rate"
    PROVIDER = "provider"
    INVALID_REPLY = "invalid_reply"
    TOO_LATE = "too_late"


class InvalidReply(ValueError):
    """The reply must not be used. The message goes in the ledger, so it quotes no user's text."""


@dataclass(frozen=True)
class ModelRequest:
    question: Question
    #: What the cost is reported under: an event type or a kind of answer. Never a user's text.
    subject: str
    #: Primary key of the player whose daily cap pays.
    player_pk: int | None = None
    #: JSON values for the task's later steps, at `job.payload["context"]`.
    context: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Replacement:
    """A local answer that the model's has replaced."""

    answered_at: datetime
    #: False if it shared another request's call, which counts as a cache hit.
    started_job: bool = True
    added_latency_ms: float = 0


class ModelTask(ABC, Generic[Input]):
    """One use of the model: `build` runs in the request, and the other steps in the job.

    `apply` or `fail` runs once, in the transaction that ends the job. In a cached task neither
    may wait for a player's lock, since a request may hold it while waiting for the job's row.
    """

    #: The job's kind, as stored, such as "emotion.classify".
    name: str
    feature: Feature
    #: How long equal questions in a game share one answer. Zero shares nothing.
    cache_seconds = 0
    #: Multiplies AGL_MODEL_TIMEOUT_SECONDS, for long answers.
    timeout_factor = 1

    @property
    def timeout_seconds(self) -> float:
        return float(settings.AGL_MODEL_TIMEOUT_SECONDS * self.timeout_factor)

    @abstractmethod
    def build(self, game: Game, item: Input, /) -> ModelRequest: ...

    def is_wanted(self, job: Job) -> bool:
        """Asked before each call. False if nobody could receive the answer any more."""
        return True

    @abstractmethod
    def check(self, job: Job, document: Any) -> Any:
        """Return what to keep of the reply's JSON, as JSON values, or raise ValueError."""

    @abstractmethod
    def apply(self, job: Job, reply: Any) -> Sequence[Replacement]:
        """Store what `check` kept. What this returns is counted in the day's usage."""

    @abstractmethod
    def fail(self, job: Job, reason: Fallback) -> None:
        """Record that the local answer stands."""


def reply_of(job: Job) -> Any:
    """What the task's `check` kept, for a job that is done."""
    assert job.result is not None
    return job.result["reply"]


def price_paid(job: Job) -> NanoDollars:
    """What a job that is done cost."""
    assert job.result is not None
    return int(job.result["cost"])


def fallback_of(job: Job) -> Fallback:
    """Why a job failed."""
    return Fallback(job.failure) if job.failure in list(Fallback) else Fallback.PROVIDER

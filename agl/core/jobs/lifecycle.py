"""A job's life: written, claimed, retried, ended."""

import logging
import random
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import Any

from django.db import InterfaceError, OperationalError, transaction
from django.db.models import F, Min, QuerySet
from django.utils import timezone

from agl.core.jobs.dispatch import wake
from agl.core.jobs.fairness import next_job, waiting_jobs
from agl.core.locks import SoftLock
from agl.core.models import Job

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 4
FIRST_BACKOFF_SECONDS = 1
MAX_BACKOFF_SECONDS = 30
NOT_YET_SECONDS = (0.1, 0.6)
RESEND_AFTER = timedelta(seconds=5)
SWEEP_SIZE = 200
# Failures of the job system's own.
ABANDONED, CANCELLED, CRASHED = "abandoned", "cancelled", "error"


class Failed(Exception):
    """The job cannot succeed."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


class Retry(Failed):
    """The job may succeed later. It fails for `reason` once its attempts are used up."""

    def __init__(self, reason: str, after_seconds: float = 0) -> None:
        super().__init__(reason)
        self.after_seconds = after_seconds


class NotYet(Exception):
    """The job could not begin. It is tried again shortly, and this was not an attempt."""


class Unfinished(Exception):
    """A long job has saved a part of its work. It goes on shortly, after others have had a turn."""


@dataclass(frozen=True)
class Kind:
    #: Does the work, outside any transaction, and returns the job's result as JSON values.
    run: Callable[[Job], Any]
    #: Runs exactly once, in the transaction that marks the job done or failed.
    on_end: Callable[[Job], None] = lambda job: None


kinds: dict[str, Kind] = {}

# Threads that chose together would all choose the same job.
_choosing = SoftLock(timeout=5)


def enqueue(job: Job) -> Job:
    """Save a job in the caller's transaction, and wake a worker once that commits."""
    job.save(force_insert=True)
    transaction.on_commit(wake)
    return job


def run_next() -> None:
    """Make one attempt at the job whose turn it is, whichever job this worker was woken for."""
    with _choosing.hold():
        while (job := next_job()) and not _claim(job):
            pass
    if job:
        _attempt(job)
        # Wake-ups that came while this player had their share of the threads were spent on nothing.
        if job.player_id and waiting_jobs().filter(game=job.game_id, player=job.player_id).exists():
            wake()


def run(job_id: str) -> None:
    """Make one attempt at a job out of turn, unless it has ended or another worker holds it."""
    job = waiting_jobs().select_related("game").filter(pk=job_id).first()
    if job and _claim(job):
        _attempt(job)


def _attempt(job: Job) -> None:
    try:
        if job.attempts > MAX_ATTEMPTS and job.result is None:
            raise Failed(ABANDONED)
        job.result = kinds[job.kind].run(job)
        _end(job, Job.Status.DONE)
    except NotYet:
        _put_off(job, random.uniform(*NOT_YET_SECONDS), attempts=job.attempts - 1)
    except Unfinished:
        held(job).update(created_at=timezone.now())  # or its age would look like a stalled queue
        _put_off(job, random.uniform(*NOT_YET_SECONDS), attempts=job.attempts - 1)
    except Retry as retry:
        _retry(job, retry)
    except Failed as failure:
        _end(job, Job.Status.FAILED, failure.reason)
    except (InterfaceError, OperationalError):
        raise  # the lease will run out, and the sweep will send the job again
    except Exception:
        logger.exception("Job %s crashed", job)
        _end(job, Job.Status.FAILED, CRASHED)


def held(job: Job) -> QuerySet[Job]:
    """The job's row, for as long as this attempt holds it. A later claim fences us out."""
    return Job.objects.filter(pk=job.pk, status=Job.Status.PENDING, attempts=job.attempts)


def cancel(job: Job) -> None:
    with transaction.atomic():
        for current in Job.objects.select_for_update().filter(pk=job.pk):
            _end(current, Job.Status.FAILED, CANCELLED)


def sweep() -> None:
    """Send again the jobs whose message was lost or whose worker died."""
    now = timezone.now()
    overdue = Job.objects.filter(
        status=Job.Status.PENDING, due_at__lte=now, sent_at__lte=now - RESEND_AFTER
    )
    ids = list(overdue.order_by("due_at").values_list("pk", flat=True)[:SWEEP_SIZE])
    for job_id in ids:
        # Row by row, so that a sweep neither deadlocks with a request nor repeats another sweep.
        if overdue.filter(pk=job_id).update(sent_at=now):
            wake()


def oldest_job_age() -> float | None:
    pending = Job.objects.filter(status=Job.Status.PENDING)
    oldest = pending.aggregate(oldest=Min("created_at"))["oldest"]
    return round((timezone.now() - oldest).total_seconds(), 1) if oldest else None


def _claim(job: Job) -> bool:
    now = timezone.now()
    lease_end = now + timedelta(seconds=job.lease_seconds)
    # One statement, so a message delivered twice is run once.
    if not held(job).filter(due_at__lte=now).update(attempts=F("attempts") + 1, due_at=lease_end):
        return False
    job.attempts += 1
    job.due_at = lease_end
    return True


def _retry(job: Job, retry: Retry) -> None:
    if job.attempts >= MAX_ATTEMPTS:
        _end(job, Job.Status.FAILED, retry.reason)
        return
    backoff = FIRST_BACKOFF_SECONDS * 2 ** (job.attempts - 1) * random.uniform(0.75, 1.25)
    _put_off(job, min(max(backoff, retry.after_seconds), MAX_BACKOFF_SECONDS), job.attempts)


def _put_off(job: Job, delay: float, attempts: int) -> None:
    due_at = timezone.now() + timedelta(seconds=delay)
    if held(job).update(due_at=due_at, sent_at=due_at, attempts=attempts):
        wake(delay)


@transaction.atomic
def _end(job: Job, status: Job.Status, failure: str = "") -> None:
    job.status, job.failure, job.finished_at = status, failure, timezone.now()
    changes: dict[str, Any] = {"status": status, "failure": failure, "finished_at": job.finished_at}
    # A failure is never cached.
    changes |= {"result": job.result} if job.is_done else {"cache_key": ""}
    if not held(job).update(**changes):
        return
    transaction.on_commit(partial(_log_end, job))
    if job.is_done:
        kinds[job.kind].on_end(job)
        return
    try:
        with transaction.atomic():
            kinds[job.kind].on_end(job)
    except (InterfaceError, OperationalError):
        raise
    except Exception:  # a fault in a handler must not keep the job alive for ever
        logger.exception("Job %s crashed as it failed", job)


def _log_end(job: Job) -> None:
    fields = {name: getattr(job, name) for name in ("kind", "status", "failure", "attempts")}
    logger.info("job", extra={"fields": {"job_id": job.pk, **fields}})

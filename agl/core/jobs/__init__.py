"""Background jobs. The row is the queue; Celery only wakes a worker."""

from agl.core.jobs.lifecycle import (
    Failed,
    Kind,
    NotYet,
    Retry,
    Unfinished,
    cancel,
    enqueue,
    held,
    kinds,
    oldest_job_age,
    run,
    run_next,
    sweep,
)
from agl.core.jobs.waiting import timeouts, wait, watch

__all__ = [
    "Failed",
    "Kind",
    "NotYet",
    "Retry",
    "Unfinished",
    "cancel",
    "enqueue",
    "held",
    "kinds",
    "oldest_job_age",
    "run",
    "run_next",
    "sweep",
    "timeouts",
    "wait",
    "watch",
]

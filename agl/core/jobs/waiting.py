"""Holds a request for a job's result."""

import threading
import time
from uuid import UUID

from django.conf import settings

from agl.core.database import release_connection
from agl.core.jobs.dispatch import BROKER_PATIENCE_SECONDS, is_broker_failing
from agl.core.models import Job

FIRST_POLL_SECONDS = 0.02
MAX_POLL_SECONDS = 0.1

# A third of the web threads never wait, so a slow model cannot starve local answers.
_seats = threading.BoundedSemaphore(settings.AGL_WEB_THREADS * 2 // 3)


def wait(job_ids: list[UUID], wait_ms: int) -> None:
    """Return when the jobs have ended, when the time is up, or at once if too many are waiting.

    Call it after the commit, then read the rows again.
    """
    if not (job_ids and wait_ms and _seats.acquire(blocking=False)):
        return
    try:
        started = time.monotonic()
        deadline = started + wait_ms / 1000
        pause = FIRST_POLL_SECONDS
        pending = Job.objects.filter(pk__in=job_ids, status=Job.Status.PENDING)
        while pending.exists() and (left := deadline - time.monotonic()) > 0:
            if time.monotonic() - started > BROKER_PATIENCE_SECONDS and is_broker_failing():
                return  # no worker has heard of the job
            release_connection()
            time.sleep(min(pause, left))
            pause = min(pause * 1.5, MAX_POLL_SECONDS)
    finally:
        _seats.release()

"""Holds requests for their jobs' results. One thread asks the database on behalf of them all."""

import threading
import time
from functools import cache
from uuid import UUID

from django.conf import settings

from agl.core.background import own_thread
from agl.core.database import release_connection
from agl.core.jobs.dispatch import BROKER_PATIENCE_SECONDS, is_broker_failing
from agl.core.models import Job

POLL_SECONDS = 0.04

# A third of the web threads never wait, so a slow model cannot starve local answers.
_seats = threading.BoundedSemaphore(settings.AGL_WEB_THREADS * 2 // 3)
_waiters: dict[threading.Event, set[UUID]] = {}


def wait(job_ids: list[UUID], wait_ms: int) -> None:
    """Return when the jobs have ended, when the time is up, or at once if too many are waiting.

    Call it after the commit, then read the rows again.
    """
    if not (job_ids and wait_ms and _seats.acquire(blocking=False)):
        return
    ended, deadline = threading.Event(), time.monotonic() + wait_ms / 1000
    try:
        release_connection()
        _waiters[ended] = set(job_ids)
        _watcher().set()
        while (left := deadline - time.monotonic()) > 0:
            # With the broker down, no worker has heard of the job.
            if ended.wait(min(left, BROKER_PATIENCE_SECONDS + POLL_SECONDS)) or is_broker_failing():
                return
    finally:
        _waiters.pop(ended, None)
        _seats.release()


@cache
def _watcher() -> threading.Event:
    has_work = threading.Event()
    threading.Thread(target=_watch, args=[has_work], name="job watcher", daemon=True).start()
    return has_work


def _watch(has_work: threading.Event) -> None:
    while has_work.wait():
        has_work.clear()
        with own_thread("Watching jobs"):
            while waiters := _waiters.copy():
                _wake_those_served(waiters)
                release_connection()
                time.sleep(POLL_SECONDS)
        if _waiters:  # the database failed, or someone has just arrived
            time.sleep(POLL_SECONDS)
            has_work.set()


def _wake_those_served(waiters: dict[threading.Event, set[UUID]]) -> None:
    awaited = Job.objects.filter(pk__in=set().union(*waiters.values()), status=Job.Status.PENDING)
    pending = set(awaited.values_list("pk", flat=True))
    for ended, job_ids in waiters.items():
        if pending.isdisjoint(job_ids):
            ended.set()

"""Tells requests when their jobs end. One thread asks the database on behalf of them all."""

import threading
import time
from collections.abc import Iterable, Iterator
from concurrent import futures
from contextlib import suppress
from functools import cache
from uuid import UUID

from django.conf import settings

from agl.core.background import own_thread
from agl.core.database import release_connection
from agl.core.jobs.dispatch import BROKER_PATIENCE_SECONDS, is_broker_failing
from agl.core.models import Job

POLL_SECONDS = 0.04
#: With thousands of jobs watched, the pause grows to this many times the query's own time.
PAUSE_FACTOR = 4
IDS_PER_QUERY = 500

# A third of the web threads never wait, so a slow model cannot starve local answers.
_waiting_threads = threading.BoundedSemaphore(settings.AGL_WEB_THREADS * 2 // 3)
_watched: dict[futures.Future[None], frozenset[UUID]] = {}


def watch(job_ids: Iterable[UUID]) -> futures.Future[None]:
    """A future that is done when all the jobs have ended, in any process. Cancel it to stop."""
    ended: futures.Future[None] = futures.Future()
    _watched[ended] = frozenset(job_ids)
    ended.add_done_callback(_watched.pop)
    _watcher().set()
    return ended


def timeouts(wait_ms: int) -> Iterator[float]:
    """Splits a wait into short ones, and cuts it short if no worker can hear of new jobs."""
    deadline = time.monotonic() + wait_ms / 1000
    while (left := deadline - time.monotonic()) > 0:
        yield min(left, BROKER_PATIENCE_SECONDS + POLL_SECONDS)
        if is_broker_failing():
            return


def wait(job_ids: list[UUID], wait_ms: int) -> None:
    """Return when the jobs have ended, when the time is up, or at once if too many are waiting.

    Call it after the commit, then read the rows again.
    """
    if not (job_ids and wait_ms and _waiting_threads.acquire(blocking=False)):
        return
    ended = watch(job_ids)
    try:
        release_connection()
        for seconds in timeouts(wait_ms):
            if futures.wait([ended], seconds).done:
                return
    finally:
        ended.cancel()
        _waiting_threads.release()


@cache
def _watcher() -> threading.Event:
    has_work = threading.Event()
    threading.Thread(target=_watch, args=[has_work], name="job watcher", daemon=True).start()
    return has_work


def _watch(has_work: threading.Event) -> None:
    while has_work.wait():
        has_work.clear()
        with own_thread("Watching jobs"):
            while watched := _watched.copy():
                started = time.thread_time()
                _report_ended(watched)
                release_connection()
                time.sleep(max(POLL_SECONDS, PAUSE_FACTOR * (time.thread_time() - started)))
        if _watched:  # the database failed, or someone has just arrived
            time.sleep(POLL_SECONDS)
            has_work.set()


def _report_ended(watched: dict[futures.Future[None], frozenset[UUID]]) -> None:
    ids, pending = list(frozenset().union(*watched.values())), set[UUID]()
    unfinished = Job.objects.filter(status=Job.Status.PENDING).values_list("pk", flat=True)
    for start in range(0, len(ids), IDS_PER_QUERY):
        pending.update(unfinished.filter(pk__in=ids[start : start + IDS_PER_QUERY]))
    for ended, job_ids in watched.items():
        if pending.isdisjoint(job_ids):
            with suppress(futures.InvalidStateError):  # cancelled meanwhile
                ended.set_result(None)

"""Wakes whatever runs a job. A wake-up may be lost at any point: the sweep sends it again."""

import logging
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache

from celery import current_app
from django.conf import settings

from agl.core.background import own_thread

logger = logging.getLogger(__name__)

RUN_JOB = "agl.run_job"
MAX_QUEUED = 1000
# A timer may fire a moment early, and an early claim is refused.
TIMER_SLACK_SECONDS = 0.05
BROKER_PATIENCE_SECONDS = 0.6

# When the publisher began trying, if it has had no success since.
_unpublished_since: float | None = None
_has_tried = False


def wake(delay_seconds: float = 0) -> None:
    """Never blocks, so that a frozen Redis cannot hold up a request."""
    if delay_seconds:
        timer = threading.Timer(delay_seconds + TIMER_SLACK_SECONDS, wake)
        timer.daemon = True
        timer.start()
        return
    with suppress(queue.Full):
        _wake_ups().put_nowait(None)


def is_broker_failing() -> bool:
    since = _unpublished_since
    return since is not None and time.monotonic() - since > BROKER_PATIENCE_SECONDS


@cache
def _wake_ups() -> queue.Queue[None]:
    wake_ups: queue.Queue[None] = queue.Queue(MAX_QUEUED)
    handle, threads = (_publish, 1) if settings.REDIS_URL else (_run, settings.AGL_JOB_THREADS)
    for _ in range(threads):
        threading.Thread(target=_drain, args=(wake_ups, handle), name="jobs", daemon=True).start()
    return wake_ups


def _drain(wake_ups: queue.Queue[None], handle: Callable[[], None]) -> None:
    while True:
        wake_ups.get()
        handle()


def _run() -> None:
    with own_thread("A job"):
        current_app.tasks[RUN_JOB].apply(throw=True)


def _publish() -> None:
    global _unpublished_since, _has_tried
    if _has_tried:  # the first try is slow for another reason: it imports the broker's client
        _unpublished_since = _unpublished_since or time.monotonic()
    _has_tried = True
    try:
        current_app.tasks[RUN_JOB].delay()
        _unpublished_since = None
    except Exception as error:  # kombu and redis raise many kinds
        _unpublished_since = _unpublished_since or time.monotonic()
        logger.warning("Could not wake a worker: %s", error)

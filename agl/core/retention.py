"""Deletes what is older than a game's retention period."""

import time
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from agl.core import registry
from agl.core.models import FormSubmission, Game, Job

BATCH_SIZE = 500
SECONDS_PER_RUN = 20


@registry.expired_rows.register("jobs")
def finished_jobs(game: Game, cutoff: datetime) -> QuerySet[Job]:
    return Job.objects.filter(game=game, created_at__lt=cutoff, finished_at__lt=cutoff)


def prune() -> None:
    """Delete in small batches, so that no lock lasts. The next run takes what this one leaves."""
    now = timezone.now()
    backlog = [
        expired(game, now - timedelta(days=game.retention_days))
        for game in Game.objects.all()
        if game.retention_days
        for expired in registry.expired_rows.values()
    ]
    # A form older than any session cannot be sent again.
    oldest_session = now - timedelta(seconds=settings.SESSION_COOKIE_AGE)
    backlog.append(FormSubmission.objects.filter(created_at__lt=oldest_session))
    deadline = time.monotonic() + SECONDS_PER_RUN
    while backlog and time.monotonic() < deadline:
        backlog = [rows for rows in backlog if _delete_batch(rows) == BATCH_SIZE]


def _delete_batch(rows: QuerySet[Any]) -> int:
    ids = list(rows.order_by().values_list("pk", flat=True)[:BATCH_SIZE])
    if ids:
        rows.model._default_manager.filter(pk__in=ids).delete()
    return len(ids)

"""Rate limits, counted in the database so that they hold across processes with or without Redis."""

import hashlib
import math
import time

from django.db import connection

from agl.core.models import RateWindow

# One statement, so two requests cannot both take the last place.
COUNT_REQUEST = f"""
    INSERT INTO {RateWindow._meta.db_table} AS seen ("key", ends_at, "count")
    VALUES (%(key)s, %(ends_at)s, %(weight)s)
    ON CONFLICT ("key") DO UPDATE SET
        "count" = %(weight)s + CASE WHEN seen.ends_at > %(now)s THEN seen."count" ELSE 0 END,
        ends_at = CASE WHEN seen.ends_at > %(now)s THEN seen.ends_at ELSE %(ends_at)s END
    RETURNING "count", ends_at
"""


def seconds_to_wait(key: str, limit: int, *, window_seconds: int = 60, weight: int = 1) -> int:
    """Count a request. Zero means that it is within the limit."""
    now = time.time()
    digest = hashlib.sha256(key.encode()).hexdigest()  # keys hold addresses and player ids
    with connection.cursor() as cursor:
        cursor.execute(
            COUNT_REQUEST,
            {"key": digest, "now": now, "ends_at": now + window_seconds, "weight": weight},
        )
        count, ends_at = cursor.fetchone()
    return math.ceil(ends_at - now) if count > limit else 0


def delete_ended_windows() -> None:
    RateWindow.objects.filter(ends_at__lt=time.time()).delete()

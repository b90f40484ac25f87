"""Rate limits, counted in the database so that they hold across processes with or without Redis."""

import hashlib
import math
import time

from django.conf import settings
from django.db import connection
from django.db.models import F
from django.http import HttpRequest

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
    with connection.cursor() as cursor:
        cursor.execute(
            COUNT_REQUEST,
            {"key": _digest(key), "now": now, "ends_at": now + window_seconds, "weight": weight},
        )
        count, ends_at = cursor.fetchone()
    return math.ceil(ends_at - now) if count > limit else 0


def give_back(key: str, *, weight: int = 1) -> None:
    """Take the last request off the count."""
    RateWindow.objects.filter(key=_digest(key), count__gte=weight).update(count=F("count") - weight)


def address_of(request: HttpRequest) -> str:
    """Clients can write anything in X-Forwarded-For, so only our own proxies' part counts."""
    hops = [*request.META.get("HTTP_X_FORWARDED_FOR", "").split(","), request.META["REMOTE_ADDR"]]
    hops = [hop.strip() for hop in hops if hop.strip()]
    return str(hops[-min(settings.AGL_PROXIES + 1, len(hops))]) if hops else ""


def delete_ended_windows() -> None:
    RateWindow.objects.filter(ends_at__lt=time.time()).delete()


def _digest(key: str) -> str:
    """Keys hold addresses and player ids, which need not be kept."""
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()

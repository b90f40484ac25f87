"""How the processes that run for long keep their database connections. Commands keep none."""

from django.conf import settings
from django.db import connection

from agl.site.database.watchful import WatchfulConnection

POOL_WAIT_SECONDS = 0.5


def keep_connections(*, check_before_use: bool = False) -> None:
    """Opening a connection costs more than a request or a job does."""
    if connection.connection:
        connection.close()
    database = settings.DATABASES["default"]
    if connection.vendor != "postgresql":
        database["CONN_MAX_AGE"] = None
        return
    database["CONN_HEALTH_CHECKS"] = check_before_use
    database["OPTIONS"]["pool"] = {
        "connection_class": WatchfulConnection,
        "min_size": 2,
        "max_size": settings.AGL_DATABASE_POOL_SIZE,
        "timeout": POOL_WAIT_SECONDS,
        "reconnect_timeout": POOL_WAIT_SECONDS,
    }

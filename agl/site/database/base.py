"""Django's Postgres backend, able to tell a busy pool from a database that is down."""

import time
from typing import Any

import psycopg
from django.db.backends.postgresql import base
from psycopg_pool import PoolTimeout

MAX_QUEUE_SECONDS = 15


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        """Queue through a burst, but fail at once in an outage. The pool's one time-out cannot."""
        deadline = None
        while True:
            try:
                return super().get_new_connection(conn_params)
            except PoolTimeout:
                if deadline is None:
                    psycopg.connect(**conn_params).close()  # raises if the database is down
                    deadline = time.monotonic() + MAX_QUEUE_SECONDS
                elif time.monotonic() > deadline:
                    raise

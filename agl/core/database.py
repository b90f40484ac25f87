from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection

BEGIN_READING = {
    "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY",
    "sqlite": "BEGIN DEFERRED",
}


@contextmanager
def one_snapshot() -> Iterator[None]:
    """Read the database as of one moment, while writers go on.

    Not `atomic`, which sees later commits on Postgres and would block every writer on SQLite.
    """
    if connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute(BEGIN_READING[connection.vendor])
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def release_connection() -> None:
    """Before a long wait, so that the pool's few connections serve those who are working."""
    if getattr(connection, "pool", None) and not connection.in_atomic_block:
        connection.close()

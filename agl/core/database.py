from collections.abc import Iterator
from contextlib import contextmanager

import psycopg
from django.core.exceptions import ObjectDoesNotExist
from django.db import connection
from django.db.backends.utils import CursorWrapper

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


@contextmanager
def preparing_cursor() -> Iterator[CursorWrapper]:
    """A cursor whose statements Postgres plans once for each connection, and not for each call.

    For inserts. A query's plan, made while its table was empty, would go on scanning it.
    """
    # Django's setting for a pooler such as PgBouncer, behind which a statement may not be kept.
    is_behind_pooler = connection.settings_dict.get("DISABLE_SERVER_SIDE_CURSORS")
    with connection.cursor() as cursor:
        driver = cursor.connection
        cursor.cursor = psycopg.Cursor(driver)  # Django's own writes the values into the SQL
        # Django's query log cannot show a prepared statement.
        driver.prepare_threshold = None if is_behind_pooler or connection.queries_logged else 0
        try:
            yield cursor
        finally:
            driver.prepare_threshold = None


def release_connection() -> None:
    """Before a long wait, so that the pool's few connections serve those who are working."""
    if (
        connection.connection
        and getattr(connection, "pool", None)
        and not connection.in_atomic_block
    ):
        connection.close()


def is_missing_row(error: BaseException) -> bool:
    """Whether the code read, or pointed a foreign key at, a row that has just been deleted."""
    return (
        isinstance(error, ObjectDoesNotExist)
        or isinstance(error.__cause__, psycopg.errors.ForeignKeyViolation)
        or getattr(error.__cause__, "sqlite_errorname", "") == "SQLITE_CONSTRAINT_FOREIGNKEY"
    )

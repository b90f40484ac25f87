"""The writes on the hot path, as SQL.

Building a model instance and compiling an INSERT for it costs several times what the rules
do. These helpers take plain dicts instead, and send Postgres all their rows in one round trip.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import orjson
from django.db import connection, transaction
from django.db.models import Field, Model

from agl.core.database import preparing_cursor

Row = Mapping[str, Any]


class Write(NamedTuple):
    model: type[Model]
    rows: Sequence[Row]
    on_conflict: str = ""


def insert(model: type[Model], rows: Sequence[Row]) -> Write:
    """Rows name their columns, all the same ones. The others get their fields' defaults."""
    return Write(model, _with_defaults(model, rows))


def upsert(
    model: type[Model],
    rows: Sequence[Row],
    *,
    unique: Sequence[str],
    add: Sequence[str] = (),
    replace: Sequence[str] = (),
) -> Write:
    """As `insert`, but a row that exists has columns added to or replaced."""
    table = model._meta.db_table
    changes = [f'"{name}" = "{table}"."{name}" + excluded."{name}"' for name in add]
    changes += [f'"{name}" = excluded."{name}"' for name in replace]
    action = f"UPDATE SET {', '.join(changes)}" if changes else "NOTHING"
    return Write(model, _with_defaults(model, rows), f"ON CONFLICT ({_quoted(unique)}) DO {action}")


def _with_defaults(model: type[Model], rows: Sequence[Row]) -> Sequence[Row]:
    missing = _defaulted(model, tuple(rows[0])) if rows else []
    if not missing:
        return rows
    return [{**{field.attname: field.get_default() for field in missing}, **row} for row in rows]


@cache
def _defaulted(model: type[Model], given: tuple[str, ...]) -> list["Field[Any, Any]"]:
    """The fields that are left to us: neither given, nor filled in by the database."""
    fields = (field for name, field in _columns(model).items() if name not in given)
    return [field for field in fields if not getattr(field, "db_returning", False)]


def run(*writes: Write) -> None:
    """Make all of the writes or none."""
    wanted = [write for write in writes if write.rows]
    if not wanted:
        return
    if connection.vendor == "postgresql":
        _run_on_postgres(wanted)
    else:
        run_portably(*wanted)


def _run_on_postgres(writes: list[Write]) -> None:
    sql = _one_statement(*((w.model, tuple(w.rows[0]), w.on_conflict) for w in writes))
    with preparing_cursor() as cursor:
        cursor.execute(sql, [orjson.dumps(write.rows, str).decode() for write in writes])


@cache
def _one_statement(*writes: tuple[type[Model], tuple[str, ...], str]) -> str:
    """It needs no BEGIN or COMMIT to be atomic. Counting the writes runs them in their order."""
    steps, counts = [], []
    for number, (model, columns, on_conflict) in enumerate(writes):
        table, names = model._meta.db_table, _quoted(columns)
        steps.append(
            f'write{number} AS (INSERT INTO "{table}" ({names}) SELECT {names} '
            f'FROM json_populate_recordset(NULL::"{table}", %s) {on_conflict} RETURNING 1)'
        )
        counts.append(f"(SELECT count(*) FROM write{number})")
    return f"WITH {', '.join(steps)} SELECT {', '.join(counts)}"


def run_portably(*writes: Write) -> None:
    """As `run`, a row at a time, for any database and any kind of column."""
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        for model, rows, on_conflict in writes:
            fields = {name: _columns(model)[name] for name in rows[0]}
            values = ", ".join(["%s"] * len(fields))
            cursor.executemany(
                f'INSERT INTO "{model._meta.db_table}" ({_quoted(list(fields))}) '
                f"VALUES ({values}) {on_conflict}",
                [
                    [field.get_db_prep_save(row[name], cursor.db) for name, field in fields.items()]
                    for row in rows
                ],
            )


@cache
def _columns(model: type[Model]) -> dict[str, "Field[Any, Any]"]:
    return {field.attname: field for field in model._meta.concrete_fields}


def _quoted(names: Sequence[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)

"""A backup that any database can restore: gzipped JSON Lines.

The first line names the applied migrations. Then each table is a line that names it and its
columns, and an array for each row. The last line marks the end, so that a cut file is noticed.
"""

import base64
import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import suppress
from io import BufferedReader
from itertools import groupby, islice
from pathlib import Path
from typing import IO, Any

from django.apps import apps
from django.apps.registry import Apps
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import JSONField, Model

from agl.core import bulk
from agl.core.database import one_snapshot

FORMAT = "agl-backup-1"
LEFT_OUT = {"sessions.Session", "core.RateWindow", "core.FormSubmission"}
# A database is in use if it has either. `migrate` alone makes neither.
SIGNS_OF_USE = ["core_game", "auth_user"]
BATCH_SIZE = 2000
GZIP_MARK = b"\x1f\x8b"


class BadBackup(Exception):
    pass


def write(stream: IO[bytes]) -> int:
    """Returns the number of rows."""
    rows = 0
    with one_snapshot(), gzip.open(stream, "wt", encoding="utf-8", compresslevel=4) as file:
        applied = sorted(MigrationExecutor(connection).loader.applied_migrations)
        _put(file, {"format": FORMAT, "migrations": applied})
        for model in _tables(apps):
            columns = [field.attname for field in model._meta.concrete_fields]
            _put(file, {"table": model._meta.label, "columns": columns})
            for row in model._base_manager.order_by("pk").values_list(*columns).iterator():
                _put(file, row)
                rows += 1
        _put(file, {"end": True, "rows": rows})
    return rows


def restore(stream: BufferedReader) -> int:
    """Into an unused database: bring it to the backup's migrations, load, then bring it on."""
    lines = _lines(stream)
    if not (header := _header(lines)):
        raise BadBackup("This is not a file made by `agl backup`.")
    if is_database_in_use():
        raise BadBackup("This database is in use. Restore into a new, empty one.")
    then = _migrate_to([tuple(node) for node in header["migrations"]])
    models = _tables(then)
    with transaction.atomic():
        tables = [model._meta.db_table for model in models]
        connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), tables))
        rows = _load(then, lines)
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), models):
                cursor.execute(statement)
    call_command("migrate", verbosity=0, skip_checks=True)
    return rows


def is_database_in_use() -> bool:
    with connection.cursor() as cursor:
        for table in set(SIGNS_OF_USE) & set(connection.introspection.table_names()):
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                return True
    return False


def can_replace(path: Path) -> bool:
    """Only an empty file or another backup, lest a slip overwrite the database itself."""
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return not stream.peek() or _header(_lines(stream)) is not None


def _tables(registry: Apps) -> list[type[Model]]:
    models = registry.get_models(include_auto_created=True)
    return [
        model for model in models if model._meta.label not in LEFT_OUT and not model._meta.proxy
    ]


def _put(file: IO[str], value: Any) -> None:
    file.write(json.dumps(value, ensure_ascii=False, default=_as_text) + "\n")


def _as_text(value: Any) -> str:
    """In the form that the field's `to_python` reads. Django's own encoder drops microseconds."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _lines(stream: BufferedReader) -> Iterator[Any]:
    is_packed = stream.peek().startswith(GZIP_MARK)  # some browsers unpack what they download
    try:
        yield from map(json.loads, gzip.GzipFile(fileobj=stream) if is_packed else stream)
    except (EOFError, ValueError, gzip.BadGzipFile, zlib.error):
        raise BadBackup("The backup is incomplete or damaged, so nothing was restored.") from None


def _header(lines: Iterator[Any]) -> dict[str, Any] | None:
    with suppress(BadBackup):
        if isinstance(first := next(lines, None), dict) and first.get("format") == FORMAT:
            return first
    return None


def _migrate_to(nodes: list[tuple[str, str]]) -> Apps:
    executor = MigrationExecutor(connection)
    if set(nodes) - set(executor.loader.graph.nodes):
        raise BadBackup("The backup was made by a later version of AGL. Upgrade first.")
    if set(executor.loader.applied_migrations) - set(nodes):
        raise BadBackup("The backup is older than this database. Restore it before `agl migrate`.")
    latest = list(dict(sorted(nodes)).items())
    executor.migrate(latest)
    return executor.loader.project_state(latest).apps


def _load(then: Apps, lines: Iterator[Any]) -> int:
    loaded, marker = 0, dict[str, Any]()
    for is_marker, group in groupby(lines, lambda line: isinstance(line, dict)):
        if is_marker:
            *_, marker = group  # the ones before it head empty tables
            continue
        model = then.get_model(marker["table"])
        fields = [model._meta.get_field(name) for name in marker["columns"]]
        while batch := list(islice(group, BATCH_SIZE)):
            try:
                bulk.run_portably(bulk.insert(model, [_row(fields, values) for values in batch]))
            except (DataError, IntegrityError) as error:  # SQLite holds what Postgres may refuse
                raise BadBackup(f"A row of {marker['table']} does not fit: {error}") from None
            loaded += len(batch)
    if marker.get("rows") != loaded:
        raise BadBackup("The backup is incomplete, so nothing was restored.")
    return loaded


def _row(fields: list[Any], values: list[Any]) -> dict[str, Any]:
    return {
        field.attname: value
        if value is None or isinstance(field, JSONField)
        else field.to_python(value)
        for field, value in zip(fields, values, strict=True)
    }

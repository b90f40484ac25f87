import os
import sys
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.db import connection

from agl.core.management.base import DatabaseCommand
from agl.site import backups


class Command(DatabaseCommand):
    help = "Write the whole database to a file, while the server runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="such as agl.jsonl.gz; - is standard output")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        # As when cron runs this without the settings: it must not replace the last good backup.
        if not backups.is_database_in_use():
            raise CommandError(
                f"The database {connection.settings_dict['NAME']} has no game or user, "
                "so nothing was written. Check DATABASE_URL and AGL_DATA_DIR."
            )
        try:
            if file == Path("-"):
                backups.write(sys.stdout.buffer)
            else:
                self.stdout.write(f"Wrote {_replace(file):,} rows to {file}.")
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from None


def _replace(file: Path) -> int:
    if file.exists() and not backups.can_replace(file):
        raise CommandError(f"{file} exists and is not a backup. Name another file.")
    os.umask(0o077)  # it holds players' chat
    draft = file.with_name(f"{file.name}.{os.getpid()}.partial")
    try:
        with draft.open("wb") as stream:
            rows = backups.write(stream)
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(file)  # only a whole backup replaces the last one
    finally:
        draft.unlink(missing_ok=True)
    return rows

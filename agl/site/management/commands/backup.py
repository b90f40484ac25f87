import gzip
import os
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from agl.core.management.base import DatabaseCommand
from agl.site import backups


class Command(DatabaseCommand):
    help = "Write the whole database to a file, while the server runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="such as agl.jsonl.gz")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        os.umask(0o077)  # it holds players' chat
        draft = file.with_name(f"{file.name}.partial")
        try:
            with gzip.open(draft, "wt", encoding="utf-8", compresslevel=4) as text:
                rows = backups.write(text)
            draft.replace(file)  # only a whole backup replaces the last one
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error}") from None
        finally:
            draft.unlink(missing_ok=True)
        self.stdout.write(f"Wrote {rows:,} rows to {file}.")

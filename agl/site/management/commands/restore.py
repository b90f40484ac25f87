import gzip
import zlib
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from agl.site import backups


class Command(BaseCommand):
    help = "Load a backup into a new database, of either kind."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            with gzip.open(file, "rt", encoding="utf-8", newline="\n") as text:
                rows = backups.restore(text)
        except (OSError, EOFError, ValueError, zlib.error) as error:
            raise CommandError(f"Cannot restore {file}: {error}") from None
        self.stdout.write(f"Restored {rows:,} rows.")

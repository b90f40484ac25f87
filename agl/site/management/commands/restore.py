import sys
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from agl.site import backups


class Command(BaseCommand):
    help = "Load a backup into a new database, of either kind."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="made by `agl backup`; - is standard input")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        try:
            with open(sys.stdin.fileno() if file == Path("-") else file, "rb") as stream:  # noqa: PTH123
                rows = backups.restore(stream)
        except (OSError, backups.BadBackup) as error:
            raise CommandError(f"Cannot restore {file}: {error}") from None
        self.stdout.write(f"Restored {rows:,} rows.")

from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from rich.console import Console
from rich.progress import Progress

from agl.site.encoder import configured_source
from agl.text.encoder.preparation import PreparationError, prepare


class Command(BaseCommand):
    help = "Prepare the multilingual text encoder."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        download = actions.add_parser("download", help="Fetch the encoder and convert it.")
        download.add_argument(
            "--source",
            type=Path,
            default=configured_source(),
            metavar="FOLDER",
            help="take the model's files from here (default: AGL_ENCODER_SOURCE, or the hub)",
        )

    def handle(self, *args: Any, source: Path | None, **options: Any) -> None:
        with Progress(console=Console(file=self.stdout._out), transient=True) as bar:
            task = bar.add_task("Waiting for another process", total=1)
            try:
                folder = prepare(
                    source, lambda step, done: bar.update(task, description=step, completed=done)
                )
            except PreparationError as error:
                raise CommandError(str(error)) from None
        self.stdout.write(f"The text encoder is ready in {folder}")

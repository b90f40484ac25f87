from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from agl.core.design import archives
from agl.core.design.applying import MAX_NOTES_SHOWN, apply_files
from agl.core.design.exporting import export_game
from agl.core.management.base import DatabaseCommand, check_game_slug, find_game


class Command(DatabaseCommand):
    help = "Keep a game's design as text files."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        export = actions.add_parser("export", help="Write the game's design to a folder.")
        apply = actions.add_parser("apply", help="Make the game, new or not, match a folder.")
        for action in (export, apply):
            action.add_argument("--game", required=True, metavar="SLUG")
            action.add_argument("folder", type=Path, metavar="DIR")
        apply.add_argument("--dry-run", action="store_true", help="only show the difference")
        apply.add_argument("--prune", action="store_true", help="remove what the files lack")

    def handle(self, *args: Any, action: str, game: str, folder: Path, **options: Any) -> None:
        try:
            if action == "export":
                self.export(game, folder)
            else:
                self.apply(game, folder, options["prune"], options["dry_run"])
        except (OSError, archives.BadGameFiles) as error:
            raise CommandError(f"Cannot use {folder}: {error}") from None

    def export(self, slug: str, folder: Path) -> None:
        files = export_game(find_game(slug))
        archives.write_folder(folder, files)
        for name in sorted(archives.files_in(folder).keys() - files.keys()):
            self.stderr.write(f"{name} was left as it is. Delete it, or `apply` will read it too.")
        self.stdout.write(f"Wrote {len(files)} files to {folder}.")

    def apply(self, slug: str, folder: Path, prune: bool, dry_run: bool) -> None:
        check_game_slug(slug)
        if not folder.is_dir():
            raise CommandError(
                f"{folder} is not a folder. Name the one that holds the game's files."
            )
        report = apply_files(slug, archives.read_folder(folder), prune=prune, dry_run=dry_run)
        for note in (report.errors or report.warnings)[:MAX_NOTES_SHOWN]:
            self.stderr.write(str(note))
        if report.errors:
            raise CommandError(report.summary)
        for change in report.changes:
            self.stdout.write("\n    ".join([f"{change.mark} {change.title}", *change.lines]))
        for line in [*report.kept, report.summary]:
            self.stdout.write(line)

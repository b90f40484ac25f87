from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from agl.core.management.base import DatabaseCommand, find_game
from agl.core.models import Game
from companion.cards.files import MAX_FILE_BYTES, BadCard
from companion.services import cards, characters


class Command(DatabaseCommand):
    help = "Import and export character cards."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        load = actions.add_parser("import", help="Add a character from a PNG, JSON or CHARX card.")
        load.add_argument("--slug", default="", help="made from the name by default")
        save = actions.add_parser("export", help="Write a version 3 card, as .png or .json.")
        save.add_argument("slug", metavar="SLUG")
        for action in (load, save):
            action.add_argument("file", type=Path, metavar="FILE")
            action.add_argument("--game", required=True, metavar="SLUG")

    def handle(self, *args: Any, action: str, game: str, slug: str, file: Path, **_: Any) -> None:
        try:
            (self.load if action == "import" else self.save)(find_game(game), slug, file)
        except (OSError, BadCard) as error:
            raise CommandError(f"Cannot {action} {file}: {error}") from None

    def load(self, game: Game, slug: str, file: Path) -> None:
        with file.open("rb") as content:
            character, unused = cards.import_card(
                game, content.read(MAX_FILE_BYTES + 1), file.stem, slug
            )
        for line in unused:
            self.stderr.write(f"Not used: {line if line.isprintable() else ascii(line)}", str)
        self.stdout.write(character.slug)

    def save(self, game: Game, slug: str, file: Path) -> None:
        if (ending := file.suffix.lower()[1:]) not in cards.FORMATS:
            raise CommandError("Name a file that ends in .png or .json.")
        if (character := characters.versions(game.pk, slug).first()) is None:
            known = ", ".join(characters.slugs_open_to(game))
            raise CommandError(f"{game.slug} has no character “{slug}”. It has: {known}.")
        file.write_bytes(cards.export_card(character, ending))

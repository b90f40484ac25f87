from typing import Any

from django.core.management.base import CommandParser

from agl.core import keys
from agl.core.management.base import DatabaseCommand, find_or_create_game


class Command(DatabaseCommand):
    help = "Manage server keys."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        create = actions.add_parser("create", help="Print a new key, making the game if it is new.")
        create.add_argument("--game", required=True, metavar="SLUG")
        create.add_argument("--name", default="", help="where the key will be used")

    def handle(self, *args: Any, game: str, name: str, **options: Any) -> None:
        self.stdout.write(keys.create_key(find_or_create_game(game), name[:100]))

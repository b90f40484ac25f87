from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError
from django.db import connection
from filelock import FileLock

from agl.core.models import Game
from agl.core.seeding import has_unapplied_migrations


class DatabaseCommand(BaseCommand):
    """A command that needs the tables. It migrates SQLite, and refuses an unmigrated Postgres."""

    requires_system_checks = []  # they import every view, which triples the start-up time

    def execute(self, *args: Any, **options: Any) -> Any:
        prepare_database()
        return super().execute(*args, **options)


def prepare_database() -> None:
    if connection.vendor == "sqlite":
        _migrate_sqlite()
    elif has_unapplied_migrations():
        raise CommandError("The database needs migrating. Run `agl migrate` first.")


def _migrate_sqlite() -> None:
    """Under a lock, or commands that start together would each create the tables."""
    with FileLock(f"{connection.settings_dict['NAME']}.lock"):
        if has_unapplied_migrations():
            call_command("migrate", verbosity=0, skip_checks=True)


def find_game(slug: str) -> Game:
    if game := Game.objects.filter(slug=slug).first():
        return game
    known = ", ".join(Game.objects.values_list("slug", flat=True)) or "none yet"
    raise CommandError(f"There is no game “{slug}”. Games: {known}.")


def check_game_slug(slug: str) -> None:
    try:
        Game(slug=slug, name=slug).clean_fields()
    except ValidationError:
        raise CommandError(
            f"“{slug}” cannot name a game: use up to 50 letters, digits, hyphens or underscores."
        ) from None


def find_or_create_game(slug: str) -> Game:
    check_game_slug(slug)
    game, _ = Game.objects.get_or_create(slug=slug, defaults={"name": slug})
    return game

"""What each app adds to shared work. An app registers its parts in its own `hooks.py`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from datetime import datetime
from typing import TYPE_CHECKING, Any, TypeVar

from django.db.models import QuerySet

if TYPE_CHECKING:  # the WSGI module imports this one before Django is set up
    from agl.core.design.sections import Section
    from agl.core.models import Game, Player

Hook = TypeVar("Hook")


class Registry(dict[str, Hook]):
    def register(self, name: str) -> Callable[[Hook], Hook]:
        def add(hook: Hook) -> Hook:
            self[name] = hook
            return hook

        return add


#: All that the app holds on a player, as JSON values, under the registered name.
#: A long list should be a queryset of `values()`, or an iterator over `exports.in_batches`.
exporters: Registry[Callable[[Player], Mapping[str, Any]]] = Registry()

#: Runs under a player's lock before their rows are deleted, for whatever the cascade would miss.
#: It must bear repeating. One that returns true is called again, in a new transaction.
erasers: Registry[Callable[[Player], bool | None]] = Registry()

#: A game's rows from before a cut-off, which retention may delete.
expired_rows: Registry[Callable[[Game, datetime], QuerySet[Any]]] = Registry()

#: One sentence for each balance that differs from its ledger.
audits: Registry[Callable[[], Iterable[str]]] = Registry()

#: Adds the shipped rows that are missing, after every migration. It must not undo an edit.
seeds: Registry[Callable[[], None]] = Registry()

#: Loads what the first request would otherwise wait for.
warm_ups: Registry[Callable[[], None]] = Registry()

#: What a designer sets, by its name in a game's files.
design_sections: dict[str, Section[Any]] = {}


def add_design_sections(*sections: Section[Any]) -> None:
    design_sections.update((section.name, section) for section in sections)

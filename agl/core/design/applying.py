"""Makes a game match its files, wholly or not at all.

Rows are checked by their models, as in the admin, and saved in one transaction, so that a rule can
name an emotion from the same files. An error or a dry run rolls it back.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import unified_diff
from hashlib import sha256
from typing import Any

from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.db import transaction

from agl.core.design.documents import (
    FileEntry,
    Files,
    Note,
    all_sections,
    read_entries,
    unknown_name,
)
from agl.core.design.exporting import as_toml
from agl.core.design.sections import SETTINGS, Section
from agl.core.models import Game
from agl.core.storable import Unstorable, check_storable

MAX_NOTES_SHOWN = 20


@dataclass(frozen=True)
class Change:
    #: + is added, ~ changed and - removed.
    mark: str
    title: str
    lines: tuple[str, ...] = ()


@dataclass
class Report:
    changes: list[Change] = field(default_factory=list)
    #: The game's rows that the files lack and that stay, each with the reason.
    kept: list[str] = field(default_factory=list)
    errors: list[Note] = field(default_factory=list)
    warnings: list[Note] = field(default_factory=list)
    was_applied: bool = False

    @property
    def summary(self) -> str:
        if count := len(self.errors):
            shown = f" The first {MAX_NOTES_SHOWN} are shown." if count > MAX_NOTES_SHOWN else ""
            return f"Nothing was changed: {count} error{'s' * (count > 1)}.{shown}"
        if not (count := len(self.changes)):
            return "The game already matches the files."
        changes = f"{count} change{'s' * (count > 1)}"
        return f"Applied {changes}." if self.was_applied else f"{changes} to apply. None was made."


@transaction.atomic
def apply_files(slug: str, files: Files, *, prune: bool = False, dry_run: bool = False) -> Report:
    """Makes the game if it is new. `prune` removes its rows that the files lack."""
    report, read = Report(), list(read_entries(files))
    report.errors = [item for item in read if isinstance(item, Note)]
    if report.errors:  # what an unread file defines would seem to be missing everywhere else
        return report
    games = Game.objects.select_for_update(no_key=True)
    game, is_new = games.get_or_create(slug=slug, defaults={"name": slug})
    if is_new:
        report.changes.append(Change("+", f"game: {slug}"))
    updates = [SectionUpdate(section, game, report) for section in all_sections()]
    for update in updates:
        update.save([e for e in read if isinstance(e, FileEntry) and e.section is update.section])
    if not report.errors:
        for update in reversed(updates):  # a rule goes before the emotion that it names
            update.remove_the_rest(prune)
        for update in updates:
            update.warn()
    report.was_applied = not (report.errors or dry_run)
    transaction.set_rollback(not report.was_applied)
    return report


class SectionUpdate:
    def __init__(self, section: Section[Any], game: Game, report: Report) -> None:
        self.section, self.game, self.report = section, game, report
        self.stored = {section.key_of(row): row for row in section.rows(game)}
        self.entries: dict[tuple[str, ...], FileEntry] = {}
        self.changed: list[Any] = []

    def save(self, entries: list[FileEntry]) -> None:
        section = self.section
        shared = {section.key_of(row): row for row in section.shared_rows()}
        rows = []
        for entry in entries:
            if (row := self._build(entry)) is None:
                continue
            key = section.key_of(row)
            if (first := self.entries.setdefault(key, entry)) is not entry:
                is_shown = len(self.report.errors) < MAX_NOTES_SHOWN  # finding a line takes time
                place = first.note("").position if is_shown else first.document.name
                twice = f"“{section.label(row)}” is also given at {place}."
                self.report.errors.append(entry.note(twice))
                continue
            old = self.stored.get(key) or shared.get(key)
            if old and section.dump(old) == section.dump(row):
                rows.append(old)
            elif self._store(entry, row, old, self.stored.get(key)):
                rows.append(row)
        if section.is_ordered:
            self._put_in_order(rows)

    def remove_the_rest(self, prune: bool) -> None:
        for key, row in self.stored.items():
            if key in self.entries or self.section is SETTINGS:
                continue
            if reason := self.section.why_needed(row) if prune else "it goes only when pruning":
                self.report.kept.append(f"{self._title(row)} is not in the files, but {reason}.")
            else:
                self.report.changes.append(Change("-", self._title(row)))
                row.delete()

    def warn(self) -> None:
        for row, message in self.section.warnings(self.game, self.changed):
            if entry := self.entries.get(self.section.key_of(row)):
                self.report.warnings.append(entry.note(message))

    def _build(self, entry: FileEntry) -> Any:
        section, errors = self.section, []
        is_settings = section is SETTINGS
        row = Game.objects.get(pk=self.game.pk) if is_settings else section.model(game=self.game)
        for name, value in entry.values.items():
            if name not in section.fields:
                errors.append(entry.note(unknown_name(name, list(section.fields)), name))
                continue
            try:
                check_storable(value)
                setattr(
                    row, section.fields[name].attname, section.load(section.fields[name], value)
                )
            except Unstorable as error:
                errors.append(entry.note(f"{name}: {error}", name, *error.path))
            except ValueError as error:
                errors.append(entry.note(f"{name}: {error}", name))
        self.report.errors += errors
        return None if errors else row

    def _store(self, entry: FileEntry, row: Any, old: Any, own: Any) -> bool:
        if own:
            row.pk, row._state.adding = own.pk, False
            written = {each.attname for each in self.section.fields.values()}
            for name in {each.attname for each in row._meta.concrete_fields} - written:
                setattr(row, name, getattr(own, name))
        try:
            row.full_clean()
        except ValidationError as error:
            self.report.errors += self._notes(entry, error)
            return False
        lines = tuple(self._difference(old, row)) if old else ()
        if lines or not old:  # cleaning may have made them the same
            row.save()
            self.report.changes.append(Change("~" if old else "+", self._title(row), lines))
            self.changed.append(row)
        return True

    def _notes(self, entry: FileEntry, failure: ValidationError) -> Iterator[Note]:
        for field_name, errors in failure.error_dict.items():
            name = self.section.name_of(field_name)
            for error in errors:
                if field_name == NON_FIELD_ERRORS:
                    yield entry.note(error.messages[0])
                elif error.code in ("blank", "null") and name not in entry.values:
                    yield entry.note(f"{name} is missing.")
                else:
                    message = error.messages[0]
                    if error.code == "invalid_choice":
                        choices = [str(key) for key, _ in self.section.fields[name].flatchoices]
                        message = unknown_name(str(entry.values[name]), choices)
                    yield entry.note(f"{name}: {message}", name, *getattr(error, "path", ()))

    def _put_in_order(self, rows: list[Any]) -> None:
        """Nothing refers to ordered rows, so they can be given new keys."""
        keys = [row.pk for row in rows]
        if keys == sorted(keys):
            return
        old_keys = [key for key in keys if key in {row.pk for row in self.stored.values()}]
        if old_keys != sorted(old_keys):
            self.report.changes.append(Change("~", f"{self.section.name}: their order"))
        for row in rows:
            row.delete()
            row.save()

    def _difference(self, old: Any, new: Any) -> Iterator[str]:
        before, after = (_readable(self.section.dump(row)) for row in (old, new))
        lines = list(unified_diff(before, after, n=0, lineterm=""))[2:]
        return (f"{line[0]} {line[1:]}" for line in lines if not line.startswith("@@"))

    def _title(self, row: Any) -> str:
        return f"{self.section.name}: {self.section.label(row)}"


def _readable(values: dict[str, Any]) -> list[str]:
    shown = {
        name: f"{len(value):,} bytes, {sha256(value).hexdigest()[:8]}"
        if isinstance(value, bytes)
        else value
        for name, value in values.items()
    }
    return as_toml(shown).split("\n")

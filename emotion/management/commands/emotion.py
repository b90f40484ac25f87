from collections import defaultdict
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from rest_framework.exceptions import APIException
from rich.console import Console
from rich.progress import track
from rich.table import Table

from agl.core.api.errors import error_items
from agl.core.api.parsing import parse
from agl.core.files import NotText, decode_text
from agl.core.keys import Caller
from agl.core.management.base import DatabaseCommand, find_or_create_game
from agl.core.models import Game
from emotion.event_files import Entry, read_entries
from emotion.operations import accept
from emotion.schemas import MAX_EVENT_SIZE, EventRequest
from emotion.services import recording
from emotion.services.answers import Row
from emotion.services.rulebooks import rulebook_of
from emotion.services.submissions import Submission

BATCH_SIZE = 200
PROBLEMS_SHOWN = 20


class Command(DatabaseCommand):
    help = "Work with game events."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        replay = actions.add_parser("replay", help="Answer and store a JSON Lines file of events.")
        replay.add_argument("file", type=Path)
        replay.add_argument("--game", default="replay", metavar="SLUG", help="default: replay")
        replay.add_argument("--encoding", help="such as cp932; detected by default")

    def handle(self, *args: Any, file: Path, game: str, **options: Any) -> None:
        try:
            entries = list(read_entries(decode_text(file.read_bytes(), options["encoding"])))
        except (OSError, NotText) as error:
            raise CommandError(f"Cannot read {file}: {error}") from None
        if not entries:
            raise CommandError(f"{file} holds no events.")
        self.problems: list[str] = []
        self.warnings: dict[str, str] = {}
        target = find_or_create_game(game)
        rows = self.replay(target, entries)

        console = Console(file=self.stdout._out, markup=False, highlight=False, soft_wrap=True)
        if rows:
            console.print(summary(rows))
        console.print(totals(rows, target))
        notes = [f"{place}: {warning}" for warning, place in self.warnings.items()]
        for note in [*self.problems[:PROBLEMS_SHOWN], *notes[:PROBLEMS_SHOWN]]:
            self.stderr.write(note if note.isprintable() else ascii(note))
        if self.problems:
            raise CommandError(f"{len(self.problems)} of {len(entries)} events were refused.")

    def replay(self, game: Game, entries: list[Entry]) -> list[Row]:
        rows, progress = [], Console(stderr=True)
        starts = range(0, len(entries), BATCH_SIZE)
        for start in track(starts, "Replaying", console=progress, transient=True):
            batch = [self.read(game, entry) for entry in entries[start : start + BATCH_SIZE]]
            rows += recording.record(game, [sent for sent in batch if sent])
        return rows

    def read(self, game: Game, entry: Entry) -> Submission | None:
        if entry.problem:
            self.problems.append(f"{entry.place}: {entry.problem}")
            return None
        try:
            event = parse(EventRequest, entry.event, max_size=MAX_EVENT_SIZE)
            sent = accept(Caller(game, is_server=True), event, rulebook_of(game))
        except APIException as error:
            first = error_items(error)[0]
            self.problems.append(": ".join(filter(None, [entry.place, first.attr, first.detail])))
            return None
        for warning in sent.warnings:
            self.warnings.setdefault(warning, entry.place)
        return sent


def summary(rows: list[Row]) -> Table:
    by_emotion = defaultdict(list)
    for row in rows:
        by_emotion[row["emotion"]].append(row["intensity"])
    table = Table("Emotion", "Events", "Share", "Mean intensity")
    for column in table.columns[1:]:
        column.justify = "right"
    for emotion, values in sorted(by_emotion.items(), key=lambda item: (-len(item[1]), item[0])):
        share, mean = len(values) / len(rows), sum(values) / len(values)
        table.add_row(emotion, str(len(values)), f"{share:.0%}", f"{mean:.2f}")
    return table


def totals(rows: list[Row], game: Game) -> str:
    unknown = sum(not row["has_rule"] for row in rows)
    pending = sum(row["refinement"] == "pending" for row in rows)
    waiting = f" {pending} await the model, and a running server or worker." if pending else ""
    return f"{len(rows)} events answered for game “{game.slug}”; {unknown} had no rule.{waiting}"

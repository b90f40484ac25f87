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
from agl.core.design.exporting import rows_as_toml
from agl.core.files import NotText, decode_text
from agl.core.keys import Caller
from agl.core.management.base import DatabaseCommand, find_or_create_game
from agl.core.models import Game
from agl.core.names import normalize_key
from emotion import defaults
from emotion.design import RULES
from emotion.domain.rulebook import NEUTRAL
from emotion.event_files import Entry, read_entries
from emotion.operations import accept
from emotion.schemas import MAX_EVENT_SIZE, EventRequest
from emotion.services import recording
from emotion.services.answers import Row
from emotion.services.drafts import draft_rules
from emotion.services.rulebooks import rulebook_of
from emotion.services.submissions import Submission

BATCH_SIZE = 200
PROBLEMS_SHOWN = 20
FIELDS_SHOWN = 10


class Command(DatabaseCommand):
    help = "Work with game events."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        replay = actions.add_parser("replay", help="Answer and store a JSON Lines file of events.")
        replay.add_argument("--game", default="replay", metavar="SLUG", help="default: replay")
        draft = actions.add_parser("draft", help="Print draft rules for a file's event types.")
        draft.add_argument("--game", metavar="SLUG", help="leave out what this game covers")
        for action in (replay, draft):
            action.add_argument("file", type=Path)
            action.add_argument("--encoding", help="such as cp932; detected by default")

    def handle(self, *args: Any, action: str, file: Path, game: str, **options: Any) -> None:
        try:
            entries = list(read_entries(decode_text(file.read_bytes(), options["encoding"])))
        except (OSError, NotText) as error:
            raise CommandError(f"Cannot read {file}: {error}") from None
        if not entries:
            raise CommandError(f"{file} holds no events.")
        self.problems: list[str] = []
        self.warnings: dict[str, str] = {}
        if action == "draft":
            self.draft(Game.objects.filter(slug=game).first(), entries)
        else:
            self.replay(find_or_create_game(game), entries)
        notes = [f"{place}: {warning}" for warning, place in self.warnings.items()]
        for note in [*self.problems[:PROBLEMS_SHOWN], *notes[:PROBLEMS_SHOWN]]:
            self.stderr.write(note if note.isprintable() else ascii(note))
        if self.problems:
            raise CommandError(f"{len(self.problems)} of {len(entries)} events were refused.")

    def replay(self, game: Game, entries: list[Entry]) -> None:
        rows, progress = [], Console(stderr=True)
        starts = range(0, len(entries), BATCH_SIZE)
        for start in track(starts, "Replaying", console=progress, transient=True):
            batch = [self.read(game, entry) for entry in entries[start : start + BATCH_SIZE]]
            rows += recording.record(game, [sent for sent in batch if sent])
        console = Console(file=self.stdout._out, markup=False, highlight=False, soft_wrap=True)
        if rows:
            console.print(summary(rows))
        console.print(totals(rows, game))

    def draft(self, game: Game | None, entries: list[Entry]) -> None:
        by_type = defaultdict(list)
        for sent in filter(None, (self.read(game, entry) for entry in entries)):
            by_type[normalize_key(sent.type)].append(sent)
        rules = draft_rules(game, (events[0].type for events in by_type.values()))
        self.stdout.write(
            "# Guessed from the events' names. Check each, then apply the game's files."
        )
        for rule in rules:
            remark = describe(by_type[normalize_key(rule.event_type)], rule.emotion == NEUTRAL)
            self.stdout.write(f"\n# {remark}{rows_as_toml(RULES, [rule])}")

    def read(self, game: Game | None, entry: Entry) -> Submission | None:
        if entry.problem:
            self.problems.append(f"{entry.place}: {entry.problem}")
            return None
        try:
            event = parse(EventRequest, entry.event, max_size=MAX_EVENT_SIZE)
            book = rulebook_of(game) if game else defaults.rulebook()
            sent = accept(Caller(game or Game(), is_server=True), event, book)
        except APIException as error:
            first = error_items(error)[0]
            self.problems.append(": ".join(filter(None, [entry.place, first.attr, first.detail])))
            return None
        for warning in sent.warnings:
            self.warnings.setdefault(warning, entry.place)
        return sent


def describe(events: list[Submission], is_unsure: bool) -> str:
    """How often a type came, and with what fields, for whoever checks its rule."""
    names = {name for sent in events for name in (*sent.data, *sent.context) if name.isprintable()}
    fields = f", with {', '.join(sorted(names)[:FIELDS_SHOWN])}" if names else ""
    doubt = " Its name does not say how it feels." if is_unsure else ""
    return f"{len(events)} event{'s' * (len(events) > 1)}{fields}.{doubt}"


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

import os
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from rest_framework.exceptions import ValidationError
from rich.console import Console
from rich.progress import Progress

from agl.core.api.errors import error_items
from agl.core.management.base import find_game, find_or_create_game, prepare_database
from agl.core.models import Game
from agl.text import tuned
from agl.text.corpora import CorpusError, Split
from agl.text.encoder import get_encoder
from agl.text.encoder.preparation import PreparationError
from companion import resources
from companion.management.chat import TerminalChat
from companion.reader import evaluation, intents, training
from companion.services.memory import backfill


class Command(BaseCommand):
    help = "Talk to a companion, give her memory of old lines, or measure and rebuild her models."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        chat = actions.add_parser("chat", help="Talk to a character in the terminal.")
        chat.add_argument("--game", default="agl-chat", metavar="SLUG", help="made if it is new")
        chat.add_argument("--player", default="terminal", metavar="ID")
        chat.add_argument("--character", default=resources.DEFAULT_CHARACTER, metavar="SLUG")
        remember = actions.add_parser(
            "remember", help="Make memories of stored conversations. Safe to stop and run again."
        )
        remember.add_argument("--game", metavar="SLUG", help="default: every game")
        actions.add_parser("train-intents", help="Rebuild the weights that choose her replies.")
        evaluate = actions.add_parser("evaluate", help="Print the reading models' figures.")
        evaluate.add_argument(
            "--split",
            choices=("dev", "test"),
            default="test",
            help="use dev while changing the models, and test only for figures to publish",
        )
        train = actions.add_parser("train", help="Rebuild the shipped weights from the corpora.")
        for needs_corpora in (evaluate, train):
            needs_corpora.add_argument(
                "--corpora",
                type=Path,
                default=os.environ.get("AGL_CORPORA") or None,
                metavar="FOLDER",
                help="where the public corpora are (default: AGL_CORPORA)",
            )

    def handle(self, *args: Any, action: str, **options: Any) -> None:
        console = Console(file=self.stdout._out, highlight=False, markup=False, emoji=False)
        try:
            if action == "chat":
                prepare_database()
                game = find_or_create_game(options["game"])
                TerminalChat(game, options["player"], options["character"], console).run()
            elif action == "remember":
                prepare_database()
                _remember(find_game(options["game"]) if options["game"] else None, console)
            elif action == "train-intents":
                console.print(f"Examples labelled right when left out: {intents.train():.0%}")
            elif action == "evaluate":
                _evaluate(options["corpora"], options["split"], console)
            else:
                _train(options["corpora"], console)
        except (CorpusError, PreparationError) as error:
            raise CommandError(str(error)) from None
        except ValidationError as error:
            raise CommandError(error_items(error)[0].detail) from None


def _remember(game: Game | None, console: Console) -> None:
    steps = [
        ("Lines read", backfill.unread_lines, backfill.read_lines),
        ("Memories given a vector", backfill.memories_without_vectors, backfill.add_vectors),
    ]
    for name, waiting, run in steps:
        done = 0
        with Progress(console=console, transient=True) as progress:
            bar = progress.add_task(name, total=waiting(game).count())
            for count in run(game):
                progress.advance(bar, count)
                done += count
        console.print(f"{name}: {done:,}")
    if get_encoder() is None:
        console.print("For recall by meaning too, run `agl text download` and then this again.")


def _evaluate(corpora: Path | None, split: Split, console: Console) -> None:
    with console.status(f"Reading the {split} splits"):
        figures = evaluation.evaluate(corpora, split)
    console.print(evaluation.table(figures))
    if corpora is None:
        console.print("For the public corpora too, pass --corpora or set AGL_CORPORA.")


def _train(corpora: Path | None, console: Console) -> None:
    if corpora is None:
        raise CommandError("Training needs the public corpora: pass --corpora or set AGL_CORPORA.")
    with console.status("Training"):
        written = training.train(corpora)
    for path in written:
        console.print(f"Wrote {path}", soft_wrap=True)
    if not find_spec("torch"):
        console.print("The tuned encoder is unchanged. To rebuild it, install the `train` extra.")
        return
    with Progress(console=console) as progress:
        bar = progress.add_task("Tuning the encoder", total=1)
        for done in training.tune(corpora):
            progress.update(bar, completed=done)
    console.print(f"Wrote {tuned.LAYERS} and {tuned.HEADS}", soft_wrap=True)

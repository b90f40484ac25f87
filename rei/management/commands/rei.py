import os
from argparse import ArgumentParser
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from pydantic import ValidationError
from rich.console import Console
from rich.progress import Progress

from agl.core import players
from agl.core.management.base import find_game, prepare_database
from agl.core.models import Game, Player
from rei.domain.hand import HandError
from rei.domain.narration.bank import Locale
from rei.domain.narration.replay import Replay
from rei.domain.narration.wording import printable
from rei.domain.readers import ReadHand, Rejection
from rei.management import training
from rei.resources import narrator_for
from rei.schemas.hands import Owner
from rei.schemas.reviews import PlayerReviewQuery
from rei.services import analysis, hands, preferences, reviews
from rei.terminal import print_replay, print_review

LOCALES = [each.value for each in Locale]
REJECTIONS_SHOWN = 5


class Command(BaseCommand):
    help = "REI, the poker narrator."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        replay = actions.add_parser("replay", help="Narrate a hand from a file. Stores nothing.")
        replay.add_argument("file", type=Path, help="PHH, OHH, PokerStars, GGPoker or HandSpec")
        replay.add_argument("--hand", type=int, help="which hand of the file, from 1")
        replay.add_argument("--hero", help="a name, a chair, or none for a spectator")
        replay.add_argument("--locale", choices=LOCALES, default="en")
        replay.add_argument("--encoding", help="such as cp932; detected by default")
        replay.add_argument("--brief", action="store_true", help="key lines only")
        replay.add_argument("--ranges", action="store_true", help="a grid at each decision")

        review = actions.add_parser("review", help="Review a player's stored hands.")
        review.add_argument("player", help="the player's id")
        review.add_argument("files", nargs="*", type=Path, help="hand histories to store first")
        review.add_argument("--game", required=True, metavar="SLUG")
        review.add_argument("--from", metavar="DAY", help="such as 2025-03-01, in UTC")
        review.add_argument("--to", metavar="DAY", help="the last day that counts")
        review.add_argument("--hero", help="the player's name in files that name no hero")
        review.add_argument("--locale", choices=LOCALES, help="for the names of leaks")
        review.add_argument("--encoding", help="such as cp932; detected by default")

        for name, purpose in [
            ("train", "Rebuild the shipped policy from the corpora."),
            ("evaluate", "Measure the policy on kept-back data."),
        ]:
            actions.add_parser(name, help=purpose).add_argument(
                "--corpora",
                type=Path,
                default=os.environ.get("AGL_CORPORA") or None,
                metavar="FOLDER",
                help="where the public corpora are (default: AGL_CORPORA)",
            )

    def handle(self, *args: Any, **options: Any) -> None:
        console = Console(file=self.stdout._out, highlight=False)
        match options["action"]:
            case "replay":
                self._replay(console, options)
            case "review":
                self._review(console, options)
            case "train":
                training.rebuild(options["corpora"], console)
            case "evaluate":
                training.evaluate(options["corpora"], console)

    def _replay(self, console: Console, options: dict[str, Any]) -> None:
        hand = self._choose(options["file"], options["hand"], options["encoding"])
        replay = Replay.of(hand.tape, _hero_chair(hand, options["hero"]))
        narrator = narrator_for(Locale(options["locale"]))
        brief, ranges = options["brief"], options["ranges"]
        print_replay(console, narrator, replay, hand.source_id, brief=brief, ranges=ranges)

    def _review(self, console: Console, options: dict[str, Any]) -> None:
        try:
            query = PlayerReviewQuery.model_validate(options)
            player_id = Owner(player_id=options["player"]).player_id or ""
        except ValidationError as invalid:
            first = invalid.errors()[0]
            detail = first["msg"].removeprefix("Value error, ")
            raise CommandError(f"{first['loc'][0]}: {detail}.") from invalid
        prepare_database()
        game = find_game(options["game"])
        for path in options["files"] if player_id else ():
            self._store(game, player_id, path, options["hero"], options["encoding"])
        if (player := players.find(game, player_id)) is None:
            raise CommandError(f"{game.slug} has no player “{player_id}”. Name files to import.")
        self._analyse(player)
        say = narrator_for(preferences.locale_for(player, query.locale)).say
        print_review(console, say, reviews.review_of(player, query.from_, query.to), player_id)

    def _store(
        self, game: Game, player_id: str, path: Path, hero: str | None, encoding: str | None
    ) -> None:
        read = _read(path, encoding)
        done = hands.store(game, player_id, hands.with_hero(read, hero) if hero else read)
        self.stderr.write(f"{path}: {len(done.hands):,} read, {len(done.rejected):,} refused.")
        for hand in done.rejected[:REJECTIONS_SHOWN]:
            self.stderr.write(printable(f"Hand {hand.source_id}: {hand.detail}"))

    def _analyse(self, player: Player) -> None:
        """Here and not by a job, so that it needs no server running."""
        console = Console(file=self.stderr._out)
        with Progress(console=console, transient=True, disable=not console.is_terminal) as bar:
            task = bar.add_task("Analysing", total=analysis.waiting_hands(player).count())
            while count := analysis.analyse_part(player):
                bar.advance(task, count)

    def _choose(self, path: Path, number: int | None, encoding: str | None) -> ReadHand:
        """The numbered hand, or else the first that can be played."""
        if number is not None and number < 1:
            raise CommandError("Hands are counted from 1.")
        read = _read(path, encoding)
        first = number or 1
        for place, hand in enumerate(islice(read, first - 1, number), first):
            if isinstance(hand, Rejection):
                self.stderr.write(printable(f"Hand {place} cannot be played: {hand.detail}"))
                continue
            if number is None and next(read, None):
                self.stderr.write(f"This is hand {place} of several. Choose another with --hand.")
            return hand
        raise CommandError(f"{path} has no playable hand{f' number {number}' if number else ''}.")


def _read(path: Path, encoding: str | None) -> Iterator[ReadHand | Rejection]:
    try:
        if path.stat().st_size > hands.MAX_UPLOAD_BYTES:
            raise CommandError(f"{path} is over {hands.MAX_UPLOAD_BYTES // 2**20} MB.")
        return hands.read_file(path.read_bytes(), encoding)
    except OSError as error:
        raise CommandError(f"Cannot read {path}: {error.strerror}.") from error
    except HandError as error:
        raise CommandError(f"{path}: {error.detail}") from error


def _hero_chair(hand: ReadHand, asked: str | None) -> int | None:
    seats = hand.spec.seats
    if asked is None:
        return hand.spec.hero_chair if hand.spec.hero_chair is not None else _last_standing(hand)
    chairs: dict[str, int | None] = {"none": None}
    chairs |= {str(seat.chair): seat.chair for seat in seats}
    chairs |= {seat.name.casefold(): seat.chair for seat in seats}
    if asked.casefold() not in chairs:
        known = ", ".join(f"{seat.name} ({seat.chair})" for seat in seats)
        raise CommandError(printable(f"Nobody here is “{asked}”. The players are: {known}."))
    return chairs[asked.casefold()]


def _last_standing(hand: ReadHand) -> int | None:
    """With no hero in the record, the last player to act whose cards are known."""
    known = {seat.chair for seat in hand.spec.seats if seat.hole}
    return next((each.chair for each in reversed(hand.spec.actions) if each.chair in known), None)

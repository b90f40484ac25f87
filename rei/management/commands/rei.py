from argparse import ArgumentParser
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from rich.console import Console

from rei.domain.hand import HandError
from rei.domain.narration.bank import Locale
from rei.domain.narration.replay import Replay
from rei.domain.narration.wording import printable
from rei.domain.readers import ReadHand, Rejection
from rei.resources import narrator_for
from rei.services.hands import MAX_UPLOAD_BYTES, read_file
from rei.terminal import print_replay


class Command(BaseCommand):
    help = "REI, the poker narrator."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        replay = actions.add_parser("replay", help="Narrate a hand from a file. Stores nothing.")
        replay.add_argument("file", type=Path, help="PHH, OHH, PokerStars, GGPoker or HandSpec")
        replay.add_argument("--hand", type=int, help="which hand of the file, from 1")
        replay.add_argument("--hero", help="a name, a chair, or none for a spectator")
        replay.add_argument("--locale", choices=[each.value for each in Locale], default="en")
        replay.add_argument("--encoding", help="such as cp932; detected by default")
        replay.add_argument("--brief", action="store_true", help="key lines only")

    def handle(self, *args: Any, **options: Any) -> None:
        hand = self._choose(options["file"], options["hand"], options["encoding"])
        replay = Replay.of(hand.tape, _hero_chair(hand, options["hero"]))
        console = Console(file=self.stdout._out, highlight=False)
        narrator = narrator_for(Locale(options["locale"]))
        print_replay(console, narrator, replay, hand.source_id, brief=options["brief"])

    def _choose(self, path: Path, number: int | None, encoding: str | None) -> ReadHand:
        """The numbered hand, or else the first that can be played."""
        if number is not None and number < 1:
            raise CommandError("Hands are counted from 1.")
        try:
            if path.stat().st_size > MAX_UPLOAD_BYTES:
                raise CommandError(f"{path} is over {MAX_UPLOAD_BYTES // 2**20} MB.")
            read = read_file(path.read_bytes(), encoding)
        except OSError as error:
            raise CommandError(f"Cannot read {path}: {error.strerror}.") from error
        except HandError as error:
            raise CommandError(error.detail) from error

        first = number or 1
        for place, hand in enumerate(islice(read, first - 1, number), first):
            if isinstance(hand, Rejection):
                self.stderr.write(printable(f"Hand {place} cannot be played: {hand.detail}"))
                continue
            if number is None and next(read, None):
                self.stderr.write(f"This is hand {place} of several. Choose another with --hand.")
            return hand
        raise CommandError(f"{path} has no playable hand{f' number {number}' if number else ''}.")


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

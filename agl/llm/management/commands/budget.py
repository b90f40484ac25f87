from argparse import ArgumentTypeError
from decimal import Decimal, InvalidOperation
from typing import Any

from django.core.management.base import CommandParser

from agl.core.management.base import DatabaseCommand, find_game
from agl.core.models import Feature
from agl.core.money import MAX_DOLLARS, NanoDollars, format_dollars, to_nanos
from agl.llm import budgets


def dollars(text: str) -> NanoDollars:
    try:
        amount = Decimal(text.removeprefix("$"))
        if 0 <= amount <= MAX_DOLLARS:
            return to_nanos(amount)
    except InvalidOperation:
        pass
    raise ArgumentTypeError(f"“{text}” is not an amount from 0 to {MAX_DOLLARS}, such as 2.50")


class Command(DatabaseCommand):
    help = "Manage daily budgets for model calls."

    def add_arguments(self, parser: CommandParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        change = actions.add_parser("set", help="Set a feature's daily budget.")
        change.add_argument("--game", required=True, metavar="SLUG")
        change.add_argument("--feature", required=True, choices=Feature.values)
        change.add_argument("--usd", required=True, type=dollars, metavar="AMOUNT")
        change.add_argument(
            "--player-usd", type=dollars, metavar="AMOUNT", help="a daily cap for each player"
        )

    def handle(self, *args: Any, game: str, feature: str, **options: Any) -> None:
        limits = {"daily_limit": options["usd"]}
        if options["player_usd"] is not None:
            limits["player_limit"] = options["player_usd"]
        budget = budgets.set_budget(find_game(game), Feature(feature), **limits)
        summary = f"{budget} may spend {format_dollars(budget.daily_limit)} a day"
        if (cap := budget.player_cap(0)) is not None:
            summary += f", and {format_dollars(cap)} on each player"
        self.stdout.write(f"{summary}.")

"""Budgets in a game's files."""

from decimal import Decimal

from agl.core.design.sections import Codec, Section
from agl.core.money import MAX_DOLLARS, NanoDollars, to_nanos
from agl.llm.models import Budget


def _dump_dollars(amount: NanoDollars) -> Decimal:
    return Decimal(amount).scaleb(-9)


def _load_dollars(value: object) -> NanoDollars:
    if (
        isinstance(value, bool)
        or not isinstance(value, int | float)
        or not 0 <= value <= MAX_DOLLARS
    ):
        raise ValueError(f"Write dollars as a number from 0 to {MAX_DOLLARS}, such as 2.50.")
    return to_nanos(Decimal(str(value)))


class BudgetSection(Section[Budget]):
    model = Budget
    name = "budgets"
    help = "[[budgets]]: dollars a day for the feature emotion, companion or rei."
    key = ("feature",)
    always_written = ("daily_limit",)
    codecs = {
        "daily_limit": Codec("daily_usd", _dump_dollars, _load_dollars),
        "player_limit": Codec("player_usd", _dump_dollars, _load_dollars),
    }

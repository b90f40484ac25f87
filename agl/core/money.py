"""Money is integer nano-dollars, so that sums are exact."""

from decimal import Decimal
from typing import TypeAlias

NanoDollars: TypeAlias = int

NANOS_PER_DOLLAR = 1_000_000_000
MAX_DOLLARS = 1_000_000


def to_nanos(dollars: Decimal) -> NanoDollars:
    return int(dollars * NANOS_PER_DOLLAR)


def to_dollars(amount: NanoDollars) -> float:
    """For JSON and charts, never for sums."""
    return amount / NANOS_PER_DOLLAR


def exact_dollars(amount: NanoDollars) -> str:
    return f"{Decimal(amount).scaleb(-9):.9f}"


def format_dollars(amount: NanoDollars) -> str:
    """To the cent, or finer where cents would hide the amount.

    >>> format_dollars(1_234_500_000_000), format_dollars(45_000), format_dollars(0)
    ('$1,234.50', '$0.000045', '$0.00')
    """
    dollars = Decimal(amount).scaleb(-9)
    places = 2 if not amount else max(2, 2 - dollars.adjusted())
    whole, fraction = f"{dollars:,.{places}f}".split(".")
    return f"${whole}.{fraction.rstrip('0'):0<2}"

"""Chips are decimals in the source's own units, exact to the cent."""

from decimal import Decimal

Chips = Decimal

ZERO = Decimal(0)
CENT = Decimal("0.01")
# A whole table of such stacks still fits a JSON number to the cent.
MAX_CHIPS = Decimal(10**12)


def as_number(amount: Chips) -> int | float:
    """The amount as JSON carries it: 300, or 2.5."""
    return int(amount) if amount == amount.to_integral_value() else float(amount)


def format_chips(amount: Chips) -> str:
    """The amount as people write it: 1,500, or 2.50."""
    return f"{amount:,.0f}" if amount == amount.to_integral_value() else f"{amount:,.2f}"

"""Chips are decimals in the source's own units, exact to the cent."""

from decimal import Decimal

Chips = Decimal

ZERO = Decimal(0)
CENT = Decimal("0.01")
# Up to here a JSON number holds every cent.
MAX_CHIPS = Decimal(10**12)


def to_chips(value: object) -> Chips:
    """Read a number of either sign. Programs that add floats leave noise far below a cent."""
    try:
        exact = Decimal(str(value))
        amount = exact.quantize(CENT)
        if abs(exact - amount) < CENT / 1000 and abs(amount) <= MAX_CHIPS:
            return amount
    except ArithmeticError:
        pass
    raise ValueError(f"{str(value)[:30]!r} is not an amount in whole cents, up to {MAX_CHIPS:,}.")


def as_number(amount: Chips) -> int | float:
    """The amount as JSON carries it: 300, or 2.5."""
    return int(amount) if amount == amount.to_integral_value() else float(amount)


def format_chips(amount: Chips) -> str:
    """The amount as people write it: 1,500, or 2.50."""
    return f"{amount:,.0f}" if amount == amount.to_integral_value() else f"{amount:,.2f}"


def format_net(amount: Chips) -> str:
    """With its sign: +1,500, or -2.50."""
    return ("+" if amount > 0 else "") + format_chips(amount)

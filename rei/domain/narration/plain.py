"""Facts as plain JSON values."""

from typing import Any

from rei.domain.plain import plain

DECIMALS = 4


def plain_figures(value: object) -> dict[str, Any]:
    """A dataclass with camelCase keys and rounded shares, leaving out what is not known."""
    return {
        name: round(part, DECIMALS) if isinstance(part, float) else part
        for name, part in plain(value).items()
        if part is not None
    }

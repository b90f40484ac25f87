"""Facts as plain JSON values."""

from dataclasses import fields
from functools import cache
from typing import Any

from pydantic.alias_generators import to_camel

from rei.domain.plain import plain

DECIMALS = 4


def plain_figures(value: object) -> dict[str, Any]:
    """A dataclass with camelCase keys and rounded shares, leaving out what is not known."""
    kind: type = type(value)
    return {
        key: round(part, DECIMALS) if isinstance(part, float) else plain(part)
        for name, key in _keys(kind).items()
        if (part := getattr(value, name)) is not None
    }


@cache
def _keys(kind: type) -> dict[str, str]:
    return {field.name: to_camel(field.name) for field in fields(kind)}

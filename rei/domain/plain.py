"""Tapes, facts and their parts as plain JSON values, with camelCase keys."""

from dataclasses import fields, is_dataclass
from decimal import Decimal
from enum import Enum
from functools import cache
from typing import Any

from pydantic.alias_generators import to_camel

from rei.domain.cards import Card
from rei.domain.money import as_number
from rei.domain.tape import TAPE_VERSION, HandEvent, Tape

SHARE_DECIMALS = 4


def plain(value: object) -> Any:
    match value:
        case None:
            return None
        case Card():
            return str(value)
        case Decimal():
            return as_number(value)
        case Enum():
            return value.value
        case tuple() | list():
            return [plain(item) for item in value]
        case Tape():
            return {"tapeVersion": TAPE_VERSION, "complete": bool(value.end), **_fields(value)}
        case HandEvent():
            return {"seq": value.seq, "type": value.type.value, **_fields(value)}
    return _fields(value) if is_dataclass(value) else value


def plain_figures(value: object) -> dict[str, Any]:
    """A dataclass with its shares rounded, leaving out what is not known."""
    return {
        key: round(part, SHARE_DECIMALS) if isinstance(part, float) else part
        for key, part in _fields(value).items()
        if part is not None
    }


def _fields(value: object) -> dict[str, Any]:
    kind: type = type(value)
    return {key: plain(getattr(value, name)) for name, key in _keys(kind).items()}


@cache
def _keys(kind: type) -> dict[str, str]:
    return {field.name: to_camel(field.name) for field in fields(kind)}

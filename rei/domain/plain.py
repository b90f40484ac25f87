"""Tapes and their parts as plain JSON values, with camelCase keys."""

from dataclasses import fields, is_dataclass
from decimal import Decimal
from enum import Enum
from typing import Any

from pydantic.alias_generators import to_camel

from rei.domain.cards import Card
from rei.domain.money import as_number
from rei.domain.tape import TAPE_VERSION, Event, Tape


def plain(value: object) -> Any:
    match value:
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
        case Event():
            return {"seq": value.seq, "type": value.type.value, **_fields(value)}
    return _fields(value) if is_dataclass(value) else value


def _fields(value: Any) -> dict[str, Any]:
    return {to_camel(field.name): plain(getattr(value, field.name)) for field in fields(value)}

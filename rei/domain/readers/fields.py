"""Amounts, cards, chairs and names as JSON carries them."""

from typing import Annotated

from pydantic import (
    Field,
    PlainValidator,
    WithJsonSchema,
)
from pydantic_core import PydanticCustomError

from rei.domain.cards import Card, Cards, parse_cards
from rei.domain.hand import (
    MAX_SEATS,
)
from rei.domain.money import Chips, to_chips
from rei.domain.readers.records import MAX_NAME_LENGTH


def _signed_amount(value: object) -> Chips:
    try:
        return to_chips(value)
    except ValueError as error:
        raise PydanticCustomError("invalid_amount", "{why}", {"why": str(error)}) from error


def _amount(value: object) -> Chips:
    if (amount := _signed_amount(value)) < 0:
        raise PydanticCustomError("invalid_amount", "An amount cannot be below zero.")
    return amount


def _cards(value: object) -> Cards:
    try:
        if isinstance(value, list):
            return tuple(Card.parse(str(card)) for card in value)
        return parse_cards(str(value))
    except ValueError as error:
        raise PydanticCustomError("invalid_cards", "{why}", {"why": str(error)}) from error


_CARD_LIST = {"type": "array", "items": {"type": "string", "examples": ["As"]}}

Amount = Annotated[Chips, PlainValidator(_amount), WithJsonSchema({"type": "number", "minimum": 0})]
SignedAmount = Annotated[Chips, PlainValidator(_signed_amount), WithJsonSchema({"type": "number"})]
CardList = Annotated[
    Cards, PlainValidator(_cards), WithJsonSchema({"anyOf": [_CARD_LIST, {"type": "string"}]})
]
Chair = Annotated[int, Field(ge=0, lt=MAX_SEATS)]
Name = Annotated[str, Field(max_length=MAX_NAME_LENGTH, pattern=r"^[^\x00]*$")]

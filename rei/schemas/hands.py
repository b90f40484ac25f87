from datetime import datetime
from typing import Annotated, Any, Literal, Self
from uuid import UUID

from charset_normalizer.constant import IANA_SUPPORTED
from charset_normalizer.utils import iana_name
from pydantic import ConfigDict, Field, field_validator

from agl.core.api.paging import PageQuery
from agl.core.api.schemas import CamelRequestSchema, CamelSchema, ExternalId
from rei.domain.money import as_number
from rei.domain.readers import Source
from rei.domain.readers.spec_json import HandSpecBody
from rei.domain.tape import EventType
from rei.models import Hand

Number = int | float


class Owner(CamelRequestSchema):
    player_id: ExternalId | None = Field(None, description="A player token's own by default.")


class UploadOptions(Owner):
    encoding: str | None = Field(None, max_length=40, description="Detected by default.")
    hero: ExternalId | None = Field(None, description="The player's name, if a hand has no hero.")
    example: bool = Field(False, description="Keeps the hands out of the player's review.")

    @field_validator("encoding")
    @classmethod
    def _is_known(cls, name: str | None) -> str | None:
        # Not every Python codec: some, such as punycode, are no character set and are slow.
        if name and iana_name(name, strict=False) not in IANA_SUPPORTED:
            raise ValueError("This is not a known encoding. Give one such as utf-8 or cp932.")
        return name


class HandRequest(HandSpecBody):
    player_id: ExternalId | None = None


class HandsQuery(Owner, PageQuery):
    pass


class HeroQuery(CamelRequestSchema):
    hero: Annotated[int | Literal["none"], Field(union_mode="left_to_right")] | None = Field(
        None, description="A chair, or `none` for a spectator. The hand's own hero by default."
    )


class HandPlayer(CamelSchema):
    chair: int
    name: str
    net: Number | None = Field(description="After rake. Null if the hand has no result.")


class HandSummary(CamelSchema):
    id: UUID
    source: Source
    source_id: str
    steps: int
    total_pot: Number = Field(description="Before rake, without uncalled bets.")
    players: list[HandPlayer]
    hero_chair: int | None
    currency: str | None
    played_at: datetime | None
    example: bool

    @classmethod
    def of(cls, hand: Hand) -> Self:
        return cls(
            id=hand.id,
            source=Source(hand.source),
            source_id=hand.source_id,
            steps=hand.step_count,
            total_pot=as_number(hand.total_pot),
            players=hand.results,
            hero_chair=hand.hero_chair,
            currency=hand.currency or None,
            played_at=hand.played_at,
            example=hand.is_example,
        )


class RejectedHand(CamelSchema):
    model_config = ConfigDict(from_attributes=True)

    source_id: str
    code: str
    detail: str


class ImportedHands(CamelSchema):
    hands: list[HandSummary]
    rejected: list[RejectedHand]


class HandsPage(CamelSchema):
    results: list[HandSummary]
    next: str | None


class TapeEvent(CamelSchema):
    """Each type of event adds fields of its own."""

    model_config = ConfigDict(extra="allow")

    seq: int
    type: EventType
    state: dict[str, Any] = Field(description="The table after the event.")


class ReplayTape(CamelSchema):
    tape_version: int
    complete: bool = Field(description="False if the hand stops before its result.")
    hero_chair: int | None
    dealer_chair: int
    table: dict[str, Number | bool | None]
    events: list[TapeEvent]

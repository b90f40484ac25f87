"""`HandSpec` as JSON: the form that clients send, and that hands are stored in."""

import json
import re
from collections.abc import Iterator
from dataclasses import fields
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
    model_validator,
)
from pydantic.alias_generators import to_camel
from pydantic_core import PydanticCustomError

from rei.domain.cards import Card, Cards
from rei.domain.engine import play
from rei.domain.hand import (
    MAX_ACTIONS,
    MAX_POSTS,
    MAX_SEATS,
    ActionType,
    HandAction,
    HandError,
    HandSpec,
    Phase,
    Post,
    PostType,
    Seat,
    StatedNet,
    StatedResult,
    Table,
)
from rei.domain.money import ZERO, Chips
from rei.domain.plain import plain
from rei.domain.readers.fields import Amount, CardList, Chair, Name, SignedAmount
from rei.domain.readers.records import ReadHand, Rejection, Source

_JSON_START = re.compile(r"\s*(?:\[\s*)?\{")
_DEFAULTS = {
    part: [(field.name, field.default) for field in fields(part)]
    for part in (HandSpec, Table, Seat, Post, HandAction, StatedResult, StatedNet)
}


def _keyword(value: object) -> object:
    return value.strip().upper() if isinstance(value, str) else value


def _variant(value: object) -> object:
    if _keyword(value) != "NLH":
        raise PydanticCustomError("unsupported_variant", "Only no-limit hold'em (NLH) is played.")
    return "NLH"


class _Body(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, validate_by_name=True, loc_by_alias=False)

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {key: value for key, value in data.items() if value not in (None, "")}


class TableBody(_Body):
    max_players: int = MAX_SEATS
    sb: Amount
    bb: Amount
    ante: Amount = ZERO
    bb_ante: Amount = ZERO
    cap: Amount | None = None
    house_chips: Amount = ZERO
    chip: Amount | None = None
    min_bet: Amount | None = None
    tournament: bool = False


class SeatBody(_Body):
    chair: Chair
    name: Name = ""
    stack: Amount
    hole: CardList = ()
    is_hero: bool = False
    mucks: bool = False

    def to_seat(self) -> Seat:
        name = self.name or f"Chair {self.chair}"
        return Seat(self.chair, name, self.stack, self.hole, self.is_hero, self.mucks)


class BoardBody(_Body):
    flop: CardList = ()
    turn: CardList = ()
    river: CardList = ()

    def to_cards(self) -> Cards:
        sizes = [len(self.flop), len(self.turn), len(self.river)]
        if sizes not in ([0, 0, 0], [3, 0, 0], [3, 1, 0], [3, 1, 1]):
            detail = "A board is a flop of three cards, then one turn card, then one river card."
            raise HandError("invalid_cards", detail, "board")
        return self.flop + self.turn + self.river


class ActionBody(_Body):
    phase: Annotated[Phase, BeforeValidator(_keyword)]
    chair: int
    type: Annotated[ActionType, BeforeValidator(_keyword)]
    amount_to: Amount | None = None

    def to_action(self) -> HandAction:
        # Clients that always send the field put a zero where there is nothing to say.
        return HandAction(self.phase, self.chair, self.type, self.amount_to or None)


class StraddleBody(_Body):
    chair: Chair
    amount: Amount


class PostBody(StraddleBody):
    type: Annotated[PostType, BeforeValidator(_keyword)]


class NetBody(_Body):
    chair: Chair
    net: SignedAmount
    cash_out: SignedAmount = ZERO


class ResultBody(_Body):
    nets: list[NetBody] = Field(max_length=MAX_SEATS)
    rake: Amount = ZERO

    def to_result(self) -> StatedResult:
        return StatedResult(tuple(StatedNet(**dict(net)) for net in self.nets), self.rake)


class HandSpecBody(_Body):
    variant: Annotated[Literal["NLH"], BeforeValidator(_variant)] = "NLH"
    source_id: Annotated[Name, Field(coerce_numbers_to_str=True)] = ""
    table: TableBody
    dealer_chair: Chair
    seats: list[SeatBody] = Field(max_length=MAX_SEATS)
    board: BoardBody | None = None
    actions: list[ActionBody] = Field([], max_length=MAX_ACTIONS)
    straddles: list[StraddleBody] = Field([], max_length=MAX_SEATS)
    posts: list[PostBody] | None = Field(None, max_length=MAX_POSTS)
    extra_boards: list[CardList] = Field([], max_length=MAX_SEATS)
    result: ResultBody | None = None
    unknown_board_cards: int = Field(0, ge=0, le=5)

    def to_spec(self) -> HandSpec:
        posts = tuple(Post(**dict(post)) for post in self.posts or ())
        return HandSpec(
            table=Table(**dict(self.table)),
            dealer_chair=self.dealer_chair,
            seats=tuple(seat.to_seat() for seat in self.seats),
            actions=tuple(action.to_action() for action in self.actions),
            board=self.board.to_cards() if self.board else (),
            extra_boards=tuple(self.extra_boards),
            posts=None if self.posts is None else posts,
            straddles=tuple(Post(s.chair, PostType.STRADDLE, s.amount) for s in self.straddles),
            result=self.result.to_result() if self.result else None,
            unknown_board_cards=self.unknown_board_cards,
        )

    def to_hand(self) -> ReadHand:
        spec = self.to_spec()
        return ReadHand(Source.SPEC, self.source_id, spec, play(spec))


def spec_from_json(value: object) -> HandSpec:
    return HandSpecBody.model_validate(value).to_spec()


def spec_to_json(spec: HandSpec) -> dict[str, Any]:
    """Defaults are left out, so that a field added later leaves old hands' JSON as it is."""
    board = {"flop": spec.board[:3], "turn": spec.board[3:4], "river": spec.board[4:]}
    streets = {street: plain(cards) for street, cards in board.items() if cards}
    return {"variant": "NLH", **_without_defaults(spec), "board": streets}


def _without_defaults(value: Any) -> Any:
    if isinstance(value, int | str):
        return value
    if isinstance(value, tuple):
        return [_without_defaults(item) for item in value]
    if isinstance(value, Card | Chips):
        return plain(value)
    return {
        name: _without_defaults(part)
        for name, default in _DEFAULTS[type(value)]
        if (part := getattr(value, name)) != default
    }


def is_spec_json(text: str) -> bool:
    return _JSON_START.match(text) is not None


def read_spec_json(text: str) -> Iterator[ReadHand | Rejection]:
    """One `HandSpec`, or a list of them."""
    try:
        loaded = json.loads(text)
    except (ValueError, RecursionError) as error:
        yield Rejection("", "malformed", f"This is not valid JSON: {error}")
        return
    for place, item in enumerate(loaded if isinstance(loaded, list) else [loaded], 1):
        try:
            yield HandSpecBody.model_validate(item).to_hand()
        except ValidationError as invalid:
            first = invalid.errors()[0]
            code = "unsupported_variant" if first["loc"] == ("variant",) else "malformed"
            yield Rejection(str(place), code, f"{'.'.join(map(str, first['loc']))}: {first['msg']}")
        except HandError as error:
            yield Rejection.of(str(place), error)

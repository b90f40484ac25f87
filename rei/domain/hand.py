"""A hand of no-limit hold'em as it was recorded. The engine decides whether it can be played."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from rei.domain.cards import Cards
from rei.domain.money import ZERO, Chips

MAX_SEATS = 10
MAX_POSTS = 4 * MAX_SEATS
MAX_ACTIONS = 500


class Phase(StrEnum):
    PREFLOP = "PREFLOP"
    FLOP = "FLOP"
    TURN = "TURN"
    RIVER = "RIVER"
    SHOWDOWN = "SHOWDOWN"


BOARD_SIZES = {Phase.PREFLOP: 0, Phase.FLOP: 3, Phase.TURN: 4, Phase.RIVER: 5}


class ActionType(StrEnum):
    CHECK = "CHECK"
    BET = "BET"
    CALL = "CALL"
    RAISE = "RAISE"
    FOLD = "FOLD"
    ALLIN = "ALLIN"


class PostType(StrEnum):
    ANTE = "ANTE"
    SMALL_BLIND = "SMALL_BLIND"
    BIG_BLIND = "BIG_BLIND"
    STRADDLE = "STRADDLE"
    # A newcomer's blind: it counts toward their bet, and the order of play ignores it.
    EXTRA_BLIND = "EXTRA_BLIND"
    # A missed small blind or a big-blind ante: it joins the main pot and buys nothing.
    DEAD = "DEAD"

    @property
    def is_live(self) -> bool:
        return self not in (PostType.ANTE, PostType.DEAD)


class HandError(Exception):
    """Why a hand cannot be read or played. `attr` names the part at fault, as in `actions.3`."""

    def __init__(self, code: str, detail: str, attr: str | None = None) -> None:
        super().__init__(detail)
        self.code = code
        self.detail = detail
        self.attr = attr


@dataclass(frozen=True, slots=True)
class Table:
    max_players: int
    sb: Chips
    bb: Chips
    ante: Chips = ZERO
    bb_ante: Chips = ZERO  # paid by the big blind for the whole table
    cap: Chips | None = None  # the most that one player can put into a hand
    house_chips: Chips = ZERO  # added to the pot by the site, as a promotion
    chip: Chips | None = None  # what a split pot rounds to; by default 1, or a cent if any is used
    min_bet: Chips | None = None  # the smallest bet or raise, where that is not the big blind
    tournament: bool = False


@dataclass(frozen=True, slots=True)
class Seat:
    chair: int
    name: str
    stack: Chips
    hole: Cards = ()  # both cards, or none when they are not known
    is_hero: bool = False
    mucks: bool = False  # gives the hand up unseen if it reaches a showdown


@dataclass(frozen=True, slots=True)
class Post:
    chair: int
    type: PostType
    amount: Chips


@dataclass(frozen=True, slots=True)
class HandAction:
    phase: Phase
    chair: int
    type: ActionType
    amount_to: Chips | None = None  # the player's total on this street


@dataclass(frozen=True, slots=True)
class StatedNet:
    chair: int
    net: Chips  # from the pot alone, after rake
    cash_out: Chips = ZERO  # what an all-in deal with the site added to that, or took from it


@dataclass(frozen=True, slots=True)
class StatedResult:
    """The source's own account of the result, which the engine checks against the play."""

    nets: tuple[StatedNet, ...]
    rake: Chips = ZERO  # with jackpot drops and other fees


@dataclass(frozen=True, slots=True)
class HandSpec:
    table: Table
    dealer_chair: int  # may be an empty chair: a dead button
    seats: tuple[Seat, ...]
    actions: tuple[HandAction, ...] = ()
    board: Cards = ()
    extra_boards: tuple[Cards, ...] = ()  # five cards each, when an all-in is run more than once
    posts: tuple[Post, ...] | None = None  # None: the table's antes and blinds, from the button
    straddles: tuple[Post, ...] = ()  # posted after the table's blinds, when `posts` is None
    result: StatedResult | None = None
    unknown_board_cards: int = 0  # dealt after `board`, but not recorded

    @property
    def hero_chair(self) -> int | None:
        return next((seat.chair for seat in self.seats if seat.is_hero), None)

    @property
    def seats_in_order(self) -> list[Seat]:
        """Clockwise from the button's left, which is the order of play after the flop."""
        return sorted(self.seats, key=lambda seat: (seat.chair <= self.dealer_chair, seat.chair))

    def with_actions(self, actions: Iterable[HandAction]) -> Self:
        """The same deal played another way, to which the recorded ending no longer applies."""
        seats = tuple(replace(seat, mucks=False) for seat in self.seats)
        return replace(self, seats=seats, actions=tuple(actions), extra_boards=(), result=None)

    def known_to(self, chair: int | None) -> Self:
        """The hand without the hole cards of anyone but `chair`."""
        seats = (seat if seat.chair == chair else replace(seat, hole=()) for seat in self.seats)
        return replace(self, seats=tuple(seats))

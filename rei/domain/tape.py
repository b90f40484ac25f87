"""A played hand as numbered events, each with the table as it stands afterwards."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import ClassVar, Self

from rei.domain.cards import Cards
from rei.domain.hand import ActionType, Phase, Post, Table
from rei.domain.money import ZERO, Chips

TAPE_VERSION = 1


class EventType(StrEnum):
    CONNECT = "connect"
    DISCONNECT = "disconnect"
    SNAPSHOT = "snapshot"
    HAND_START = "handStart"
    HOLE_CARDS = "holeCards"
    ACTION_PROMPT = "actionPrompt"
    ACTION_RESULT = "actionResult"
    BOARD = "board"
    PHASE_CHANGE = "phaseChange"
    POT_UPDATE = "potUpdate"
    SHOWDOWN = "showdown"
    WIN_BY_FOLD = "winByFold"
    HAND_END = "handEnd"


@dataclass(frozen=True, slots=True)
class SeatState:
    chair: int
    name: str
    stack: Chips  # still behind
    bet: Chips = ZERO  # on this street
    committed: Chips = ZERO  # in the whole hand, with `bet`, antes and dead blinds
    folded: bool = False
    all_in: bool = False
    cards: Cards = ()  # empty when the viewer cannot see them
    shown: bool = False


@dataclass(frozen=True, slots=True)
class Legal:
    """What the player to act may do. Folding is always allowed."""

    check: bool
    call: Chips  # what a call adds, at most the player's stack; zero when checking is possible
    min_raise_to: Chips | None  # None when the player may not bet or raise
    max_raise_to: Chips | None
    all_in: bool


@dataclass(frozen=True, slots=True)
class Pot:
    amount: Chips
    chairs: tuple[int, ...]  # who can win it


@dataclass(frozen=True, slots=True)
class TableState:
    phase: Phase
    seats: tuple[SeatState, ...]  # by chair
    pot: Chips  # with the bets of this street; zero once it is paid out
    pots: tuple[Pot, ...] = ()  # main pot first, as gathered when the last betting round closed
    board: Cards = ()
    extra_boards: tuple[Cards, ...] = ()
    action_chair: int | None = None  # set on a prompt, with `legal`
    legal: Legal | None = None

    def seat(self, chair: int) -> SeatState:
        return {seat.chair: seat for seat in self.seats}[chair]

    def seen_by(self, chair: int | None) -> Self:
        seats = (s if s.shown or s.chair == chair else replace(s, cards=()) for s in self.seats)
        return replace(self, seats=tuple(seats))


@dataclass(frozen=True, slots=True)
class HandEvent:
    type: ClassVar[EventType]
    seq: int
    state: TableState


@dataclass(frozen=True, slots=True)
class HandStart(HandEvent):
    """Antes and blinds are in."""

    type = EventType.HAND_START
    posts: tuple[Post, ...]


@dataclass(frozen=True, slots=True)
class HoleCards(HandEvent):
    """One event for the whole deal, so that every viewer's steps are numbered alike."""

    type = EventType.HOLE_CARDS


@dataclass(frozen=True, slots=True)
class ActionPrompt(HandEvent):
    type = EventType.ACTION_PROMPT
    chair: int
    action_index: int  # the place in `HandSpec.actions` that answers it


@dataclass(frozen=True, slots=True)
class ActionResult(HandEvent):
    type = EventType.ACTION_RESULT
    chair: int
    action_index: int
    action_type: ActionType  # never ALLIN: an all-in is a bet, call or raise with `all_in`
    amount: Chips  # what it added
    amount_to: Chips
    all_in: bool


@dataclass(frozen=True, slots=True)
class PotUpdate(HandEvent):
    """A bet, or the part of it that nobody matched, goes back."""

    type = EventType.POT_UPDATE
    chair: int
    returned: Chips


@dataclass(frozen=True, slots=True)
class Board(HandEvent):
    type = EventType.BOARD
    cards: Cards  # the new ones
    run: int = 0  # above zero, they complete `state.extra_boards[run - 1]`


@dataclass(frozen=True, slots=True)
class Showdown(HandEvent):
    type = EventType.SHOWDOWN
    shown: tuple[int, ...]
    mucked: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class WinByFold(HandEvent):
    type = EventType.WIN_BY_FOLD
    chair: int


@dataclass(frozen=True, slots=True)
class SeatResult:
    chair: int
    won: Chips  # from the pot, after rake
    cash_out: Chips
    net: Chips


@dataclass(frozen=True, slots=True)
class HandEnd(HandEvent):
    type = EventType.HAND_END
    total_pot: Chips  # before rake, without uncalled bets
    rake: Chips
    results: tuple[SeatResult, ...]


@dataclass(frozen=True, slots=True)
class Tape:
    table: Table
    dealer_chair: int
    hero_chair: int | None
    events: tuple[HandEvent, ...]

    @property
    def end(self) -> HandEnd | None:
        """None when the record stops part-way, or the winner's cards are not known."""
        last = self.events[-1]
        return last if isinstance(last, HandEnd) else None

    @property
    def total_pot(self) -> Chips:
        return self.end.total_pot if self.end else self.events[-1].state.pot

    def seen_by(self, chair: int | None) -> Self:
        """The tape as one seat saw it, or with None, as a spectator did."""
        events = (replace(event, state=event.state.seen_by(chair)) for event in self.events)
        return replace(self, hero_chair=chair, events=tuple(events))

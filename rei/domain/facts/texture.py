"""What a board makes possible, whoever holds what."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise

from rei.domain.cards import Cards

ACE = 14
# Each straight's ranks by its top card, the ace also playing low.
STRAIGHTS = {
    top: frozenset(ACE if rank == 1 else rank for rank in range(top - 4, top + 1))
    for top in range(5, ACE + 1)
}


class Wetness(StrEnum):
    DRY = "dry"
    SEMI_WET = "semi_wet"
    WET = "wet"


class BoardChange(StrEnum):
    """The most important thing that a turn or river card did."""

    FOUR_FLUSH = "four_flush"
    FLUSH = "flush"
    FOUR_STRAIGHT = "four_straight"
    PAIR = "pair"
    STRAIGHT = "straight"
    OVERCARD = "overcard"
    FLUSH_DRAW = "flush_draw"
    BLANK = "blank"


@dataclass(frozen=True, slots=True)
class Texture:
    wetness: Wetness
    paired: bool
    suited: int  # the most cards of one suit
    connected: int  # the most cards toward one straight
    change: BoardChange | None


def best_straight(ranks: Iterable[int]) -> int:
    """The top card of the best straight among these ranks, or 0."""
    held = set(ranks)
    return max((top for top, needed in STRAIGHTS.items() if needed <= held), default=0)


def texture_of(board: Cards) -> Texture:
    ranks = sorted({card.rank for card in board})
    suited, straights = _suited(board), _straights_within(board, 2)
    draws_remain = len(board) < 5
    close_ranks = any(high - low <= 2 and low > 2 and high < ACE for low, high in pairwise(ranks))
    score = 3 if suited >= 3 else int(suited == 2 and draws_remain)
    score += min(straights + 1, 3) if straights else int(close_ranks and draws_remain)
    return Texture(
        wetness=Wetness.WET if score >= 3 else Wetness.SEMI_WET if score else Wetness.DRY,
        paired=len(ranks) < len(board),
        suited=suited,
        connected=max(len(needed.intersection(ranks)) for needed in STRAIGHTS.values()),
        change=_change(board) if len(board) > 3 else None,
    )


def _suited(board: Cards) -> int:
    return max(Counter(card.suit for card in board).values())


def _straights_within(board: Cards, missing: int) -> int:
    ranks = {card.rank for card in board}
    return sum(len(needed - ranks) <= missing for needed in STRAIGHTS.values())


def _change(board: Cards) -> BoardChange:
    before, card = board[:-1], board[-1]
    of_its_suit = sum(other.suit == card.suit for other in board)
    changes = {
        BoardChange.FOUR_FLUSH: of_its_suit >= 4,
        BoardChange.FLUSH: of_its_suit == 3,
        BoardChange.FOUR_STRAIGHT: _straights_within(board, 1) > _straights_within(before, 1),
        BoardChange.PAIR: any(other.rank == card.rank for other in before),
        BoardChange.OVERCARD: all(other.rank < card.rank for other in before),
        BoardChange.STRAIGHT: _straights_within(board, 2) > _straights_within(before, 2),
        BoardChange.FLUSH_DRAW: of_its_suit == 2 and len(board) == 4,
    }
    return next((change for change, happened in changes.items() if happened), BoardChange.BLANK)

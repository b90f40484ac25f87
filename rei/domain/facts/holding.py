"""What two hole cards have made on a board, and what they are drawing to."""

from collections import Counter
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from math import comb

from rei.domain.cards import DECK, Card, Cards
from rei.domain.facts import combos
from rei.domain.facts.ranking import WORST_RANK, Category, category_of, rank_of
from rei.domain.facts.texture import ACE, best_straight


class Made(StrEnum):
    """What the hole cards add to the board: a pair that everyone shares is not the player's."""

    BOARD = "board"
    UNPAIRED = "unpaired"
    UNDERPAIR = "underpair"
    LOW_PAIR = "low_pair"
    POCKET_PAIR = "pocket_pair"
    SECOND_PAIR = "second_pair"
    TOP_PAIR = "top_pair"
    OVERPAIR = "overpair"
    TWO_PAIR = "two_pair"
    TRIPS = "trips"
    SET = "set"
    STRAIGHT = "straight"
    FLUSH = "flush"
    FULL_HOUSE = "full_house"
    FOUR_OF_A_KIND = "four_of_a_kind"
    STRAIGHT_FLUSH = "straight_flush"


class Strength(StrEnum):
    AIR = "air"
    WEAK = "weak"
    MEDIUM = "medium"
    STRONG = "strong"
    MONSTER = "monster"


class Draw(StrEnum):
    FLUSH = "flush_draw"
    OPEN_ENDED = "open_ended"
    DOUBLE_GUTSHOT = "double_gutshot"
    GUTSHOT = "gutshot"


@dataclass(frozen=True, slots=True)
class Holding:
    category: Category
    made: Made
    strength: Strength
    beats: float  # the share of all other two-card hands that are behind right now
    is_nuts: bool
    draws: tuple[Draw, ...]
    outs: int  # unseen cards that complete a straight or a flush
    hit_next: float
    hit_by_river: float


@lru_cache(maxsize=2048)
def holding_of(hole: Cards, board: Cards, exposed: Cards = ()) -> Holding:
    """`exposed` are other players' cards that lie face up, and so cannot come."""
    category, rank = category_of(hole + board), rank_of(hole + board)
    rivals = combos.ranks_on(board)[combos.without(hole + board)]
    beats, beaten_by = float((rivals > rank).mean()), float((rivals < rank).mean())
    made = _made(hole, board, category)

    unseen = [card for card in DECK if card not in hole + board + exposed]
    draws = _draws(hole, board, rank, unseen)
    outs, to_come = len({card for cards in draws.values() for card in cards}), 5 - len(board)
    return Holding(
        category=category,
        made=made,
        strength=_strength(made, hole, beaten_by),
        beats=beats,
        is_nuts=beaten_by == 0,
        draws=tuple(draws),
        outs=outs,
        hit_next=outs / len(unseen),
        hit_by_river=1 - comb(len(unseen) - outs, to_come) / comb(len(unseen), to_come),
    )


def _made(hole: Cards, board: Cards, category: Category) -> Made:
    if len(board) == 5 and rank_of(board) == rank_of(hole + board):
        return Made.BOARD
    own = {card.rank for card in hole}
    counts = Counter(card.rank for card in hole + board)
    if category in (Category.THREE_OF_A_KIND, Category.FOUR_OF_A_KIND):
        if counts.most_common(1)[0][0] not in own:
            return Made.UNPAIRED if len(own) == 2 else Made.POCKET_PAIR
        if category is Category.THREE_OF_A_KIND:
            return Made.SET if len(own) == 1 else Made.TRIPS
    if category not in (Category.TWO_PAIR, Category.PAIR, Category.HIGH_CARD):
        return Made(category.value)

    playing = sorted((rank for rank, count in counts.items() if count == 2), reverse=True)[:2]
    pairs = own.intersection(playing)
    if len(pairs) == 2:
        return Made.TWO_PAIR
    if not pairs:
        counterfeited = any(counts[rank] == 2 for rank in own)
        return Made.LOW_PAIR if counterfeited else Made.UNPAIRED
    ranks = {card.rank for card in board}
    above = sum(rank > max(pairs) for rank in ranks)
    if len(own) == 1:
        return {0: Made.OVERPAIR, len(ranks): Made.UNDERPAIR}.get(above, Made.POCKET_PAIR)
    return {0: Made.TOP_PAIR, 1: Made.SECOND_PAIR}.get(above, Made.LOW_PAIR)


def _strength(made: Made, hole: Cards, beaten_by: float) -> Strength:
    if made is Made.BOARD:
        return Strength.AIR if beaten_by > 0.25 else Strength.MEDIUM
    if not beaten_by:
        return Strength.MONSTER
    if made is Made.UNPAIRED:
        return Strength.WEAK if max(hole).rank == ACE else Strength.AIR
    ladder = list(Made)
    if ladder.index(made) >= ladder.index(Made.TWO_PAIR) and beaten_by <= 0.05:
        return Strength.MONSTER
    if ladder.index(made) >= ladder.index(Made.TOP_PAIR) and beaten_by <= 0.15:
        return Strength.STRONG
    return Strength.MEDIUM if beaten_by <= 0.33 else Strength.WEAK


def _draws(hole: Cards, board: Cards, rank: int, unseen: list[Card]) -> dict[Draw, list[Card]]:
    draws: dict[Draw, list[Card]] = {}
    if len(board) == 5 or rank <= WORST_RANK[Category.FLUSH]:
        return draws
    for suit in {card.suit for card in hole}:
        if sum(card.suit == suit for card in hole + board) == 4:
            draws[Draw.FLUSH] = [card for card in unseen if card.suit == suit]
    if rank <= WORST_RANK[Category.STRAIGHT]:
        return draws

    shared = [card.rank for card in board]
    held = [*shared, *(card.rank for card in hole)]
    # A card that puts the same straight on the board for everyone is no out.
    fills = {
        new
        for new in range(2, ACE + 1)
        if best_straight([*held, new]) > best_straight([*shared, new])
    }
    if fills:
        both_ends = any(low + 5 in fills for low in (1 if new == ACE else new for new in fills))
        kind = Draw.OPEN_ENDED if both_ends else Draw.DOUBLE_GUTSHOT
        draws[kind if len(fills) > 1 else Draw.GUTSHOT] = [c for c in unseen if c.rank in fills]
    return draws

"""Hand ranks from phevaluator: a smaller rank is a better hand."""

from collections import Counter
from enum import StrEnum

from phevaluator.evaluator import evaluate_5cards, evaluate_6cards, evaluate_7cards

from rei.domain.cards import DECK, Cards

EVALUATORS = {5: evaluate_5cards, 6: evaluate_6cards, 7: evaluate_7cards}
# The deck is in phevaluator's own order.
_IDS = {card: index for index, card in enumerate(DECK)}


class Category(StrEnum):
    STRAIGHT_FLUSH = "straight_flush"
    FOUR_OF_A_KIND = "four_of_a_kind"
    FULL_HOUSE = "full_house"
    FLUSH = "flush"
    STRAIGHT = "straight"
    THREE_OF_A_KIND = "three_of_a_kind"
    TWO_PAIR = "two_pair"
    PAIR = "pair"
    HIGH_CARD = "high_card"


WORST_RANK = dict(zip(Category, (10, 166, 322, 1599, 1609, 2467, 3325, 6185, 7462), strict=True))


def ids(cards: Cards) -> list[int]:
    return [_IDS[card] for card in cards]


def unseen_ids(seen: Cards) -> list[int]:
    return sorted(set(range(len(DECK))).difference(ids(seen)))


def rank_of(cards: Cards) -> int:
    return int(EVALUATORS[len(cards)](*ids(cards)))


def leading_rank(cards: Cards) -> int:
    """The rank that names a pair or a high card: the most frequent, then the highest."""
    counts = Counter(card.rank for card in cards)
    return max(counts, key=lambda rank: (counts[rank], rank))


def category_of(cards: Cards) -> Category:
    rank = rank_of(cards)
    return next(category for category, worst in WORST_RANK.items() if rank <= worst)

"""Hand ranks from phevaluator: a smaller rank is a better hand."""

from collections import Counter
from enum import StrEnum
from functools import cache
from itertools import combinations, combinations_with_replacement

import numpy as np
from numpy.typing import NDArray
from phevaluator.evaluator import evaluate_5cards, evaluate_6cards, evaluate_7cards

from rei.domain.cards import DECK, Cards

EVALUATORS = {5: evaluate_5cards, 6: evaluate_6cards, 7: evaluate_7cards}
# The deck is in phevaluator's own order.
_IDS = {card: index for index, card in enumerate(DECK)}
# Summed over a hand, these count each rank in base 5 and set a bit for each card of a suit.
RANK_KEYS = 5 ** (np.arange(52, dtype=np.int64) // 4)
SUIT_BITS = (np.arange(52) % 4 == np.arange(4)[:, None]) << np.arange(52) // 4
_NO_FLUSH = 9999

Ints = NDArray[np.integer]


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


def ranks_of(hands: Ints) -> Ints:
    """`rank_of` for many hands at once: the last axis holds five to seven card ids."""
    flushes = flush_ranks(SUIT_BITS[:, hands].sum(axis=-1)).min(axis=0)
    return np.asarray(np.minimum(unsuited_ranks(RANK_KEYS[hands].sum(axis=-1)), flushes))


def unsuited_ranks(rank_keys: Ints) -> Ints:
    """Hands by their summed `RANK_KEYS`, as if they held no flush."""
    keys, ranks = _unsuited_table()
    return ranks.take(keys.searchsorted(rank_keys), mode="clip")


def flush_ranks(suit_bits: Ints) -> Ints:
    """Hands by their `SUIT_BITS` in one suit. Under five cards rank below every hand."""
    return _flush_table().take(suit_bits)


@cache
def _unsuited_table() -> tuple[Ints, Ints]:
    keys = []
    ranks: list[int] = []
    for size, evaluate in EVALUATORS.items():
        hands = np.array(list(combinations_with_replacement(range(13), size)))
        hands = hands[(hands[:, 4:] != hands[:, :-4]).all(axis=1)]
        # Suits dealt in turn make no flush and repeat no card.
        cards = 4 * hands + np.arange(size) % 4
        keys.append(RANK_KEYS[cards].sum(axis=1))
        ranks += map(evaluate, *cards.T.tolist())
    order = np.concatenate(keys).argsort()
    return np.concatenate(keys)[order], np.array(ranks, dtype=np.int16)[order]


@cache
def _flush_table() -> Ints:
    table = np.full(2**13, _NO_FLUSH, dtype=np.int16)
    for size, evaluate in EVALUATORS.items():
        for ranks in combinations(range(13), size):
            table[sum(1 << rank for rank in ranks)] = evaluate(*(4 * rank for rank in ranks))
    return table

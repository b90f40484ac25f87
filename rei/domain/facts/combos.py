"""All 1,326 two-card hands ("combos") as arrays, and how each ranks on a board."""

from functools import lru_cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from rei.domain.cards import Cards
from rei.domain.facts.ranking import RANK_KEYS, SUIT_BITS, Ints, flush_ranks, ids, unsuited_ranks

Floats = NDArray[np.floating]

COMBOS = np.array(list(combinations(range(52), 2)))  # card ids, the lower first
COUNT = len(COMBOS)
LOW, HIGH = COMBOS.T // 4  # ranks, from 0 for a two
IS_SUITED = COMBOS[:, 0] % 4 == COMBOS[:, 1] % 4
# Each combo's cell in the 13 by 13 grid: aces first, suited hands above the diagonal.
CELLS = np.where(IS_SUITED, (12 - HIGH) * 13 + 12 - LOW, (12 - LOW) * 13 + 12 - HIGH)
CELL_SIZES = np.bincount(CELLS)
CELL_COMBOS = np.unique(CELLS, return_index=True)[1]  # one combo of each cell
HOLDS = (np.arange(52)[:, None, None] == COMBOS).any(axis=2)  # by card, then combo
COMBO_BITS = SUIT_BITS[:, COMBOS].sum(axis=2)  # by suit, then combo

_PAIR_KEYS, _PAIR_OF_COMBO = np.unique(RANK_KEYS[COMBOS].sum(axis=1), return_inverse=True)


def index_of(hole: Cards) -> int:
    return int(HOLDS[ids(hole)].all(axis=0).argmax())


def only(hole: Cards) -> Floats:
    """The range of a hand that is known."""
    return np.asarray(HOLDS[ids(hole)].all(axis=0), dtype=float)


def without(cards: Cards) -> NDArray[np.bool_]:
    """Which combos hold none of these cards."""
    return np.asarray(~HOLDS[ids(cards)].any(axis=0))


def by_cell(weights: Floats | NDArray[np.bool_]) -> Floats:
    """The sum of each cell's combos."""
    return np.asarray(np.bincount(CELLS, weights, minlength=169), dtype=float)


@lru_cache(maxsize=256)
def ranks_on(board: Cards) -> Ints:
    """Every combo's rank on this board, or 0 if it holds one of the board's cards."""
    return np.asarray(ranks_on_each(np.array([ids(board)]))[0])


def ranks_on_each(boards: Ints) -> Ints:
    """`ranks_on` for rows of card ids."""
    keys = RANK_KEYS[boards].sum(axis=1)[:, None] + _PAIR_KEYS
    ranks = unsuited_ranks(keys).take(_PAIR_OF_COMBO, axis=1)
    for suit in range(4):
        rows = (boards % 4 == suit).sum(axis=1) >= 3
        if rows.any():
            bits = SUIT_BITS[suit, boards[rows]].sum(axis=1)[:, None] | COMBO_BITS[suit]
            ranks[rows] = np.minimum(ranks[rows], flush_ranks(bits))
    return np.asarray(ranks * ~HOLDS[boards].any(axis=1))

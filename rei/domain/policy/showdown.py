"""Equity against ranges. A range is a weight for each of the 1,326 combos."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from rei.domain.cards import Cards
from rei.domain.facts import combos
from rei.domain.facts.combos import Floats
from rei.domain.facts.ranking import Ints, ids, unseen_ids

TINY = 1e-12
# A flop's turn and river are sampled: each unseen card is paired with those this far along the
# deck, so that all come equally often. The network's inputs need fewer deals than a quoted figure.
_FEATURE_STRIDES = (17,)
_EQUITY_STRIDES = (2, 5, 11, 16, 19, 22)


class Standings:
    """The order of all combos on each of several boards."""

    def __init__(self, ranks: Ints) -> None:
        present = np.zeros(int(ranks.max()) + 1, dtype=bool)
        present[0] = present[ranks] = True
        self._places = int(present.sum())
        rows = np.arange(len(ranks))[:, None] * self._places
        self._slots = (present.cumsum() - 1).take(ranks) + rows
        self.boards_dealt = np.maximum((ranks > 0).sum(axis=0), 1).astype(np.float32)

    def share_beaten(self, weights: Floats) -> Floats:
        """By board and combo, the share of a range that is behind. A tie counts half.

        The combo's own cards are not taken out of the range, which keeps this to one pass.
        """
        boards = len(self._slots)
        level = np.bincount(self._slots.ravel(), np.tile(weights, boards), boards * self._places)
        level = level.reshape(boards, -1).astype(np.float32)
        level[:, 0] = 0  # combos that clash with the board
        ahead = level.cumsum(axis=1)
        shares = 1 - (ahead - level / 2) / (ahead[:, -1:] + TINY)
        shares[:, 0] = 0
        return np.asarray(shares.take(self._slots))

    def mean(self, shares: Floats) -> Floats:
        return np.asarray(shares.sum(axis=0) / self.boards_dealt)


@lru_cache(maxsize=32)
def standings_now(board: Cards) -> Standings:
    return Standings(combos.ranks_on(board)[None])


@lru_cache(maxsize=32)
def standings_by_river(board: Cards) -> Standings:
    return Standings(_river_ranks(board, _FEATURE_STRIDES))


def equity_against(hole: Cards, board: Cards, ranges: Sequence[Floats]) -> float:
    """One hand's share of the pot after the flop. Opponents' cards may overlap one another's."""
    ranks = _river_ranks(board, _EQUITY_STRIDES)
    own = ranks[:, [combos.index_of(hole)]]
    ranks, own = ranks[own[:, 0] > 0], own[own[:, 0] > 0]
    weights = (np.array(ranges) * combos.without(hole)).T.astype(np.float32)
    dealt, behind, level = (
        each.astype(np.float32) @ weights for each in (ranks > 0, ranks > own, ranks == own)
    )
    # Tying with k others wins 1/(k+1), which is the integral of t**k from 0 to 1.
    points, spans = np.polynomial.legendre.leggauss(len(ranges) // 2 + 1)
    won = sum(
        span / 2 * (behind + level * (point + 1) / 2).astype(float).prod(axis=1).sum()
        for point, span in zip(points, spans, strict=True)
    )
    return float(np.clip(won / max(dealt.astype(float).prod(axis=1).sum(), 1e-300), 0, 1))


def preflop_equities(matchups: Floats, ranges: Sequence[Floats]) -> Floats:
    """By cell. Against several ranges, the odds against each are added: within a few points."""
    odds_against = np.zeros(169)
    for weights in ranges:
        cells = combos.by_cell(weights) / combos.CELL_SIZES
        equity = (matchups * _MEETINGS) @ cells / (_MEETINGS @ cells + TINY)
        odds_against += 1 / np.maximum(equity, TINY) - 1
    return 1 / (1 + odds_against)


def count_matchups(deals: int = 60_000) -> Floats:
    """Each cell's equity against each other before the flop, by sampling boards."""
    random = np.random.RandomState(0)
    apart = _apart(np.arange(combos.COUNT))
    won = np.zeros((combos.COUNT, combos.COUNT), dtype=np.int32)
    met = np.zeros(won.shape, dtype=np.float32)
    for _ in range(deals // 100):
        ranks = combos.ranks_on_each(random.random_sample((100, 52)).argsort(axis=1)[:, :5])
        is_dealt = (ranks > 0).astype(np.float32)
        met += is_dealt.T @ is_dealt
        wins = np.zeros(won.shape, dtype=np.uint8)
        for row in ranks:
            wins += np.where(row > 0, row, row.max())[:, None] < row
        won += wins
    cells = np.eye(169)[combos.CELLS]
    lead = cells.T @ ((won - won.T) * apart) @ cells
    return np.asarray(0.5 + lead / (cells.T @ (met * apart) @ cells) / 2, dtype=np.float32)


def _apart(some: Ints) -> Floats:
    """For some combos, which of all the combos share no card with them."""
    return np.asarray(~combos.HOLDS[combos.COMBOS[some]].any(axis=1), dtype=np.float32)


# For a hand of one cell, how many combos of each cell an opponent can still hold.
_MEETINGS = np.array([combos.by_cell(row) for row in _apart(combos.CELL_COMBOS)], dtype=np.float32)


@lru_cache(maxsize=16)
def _river_ranks(board: Cards, strides: tuple[int, ...]) -> Ints:
    deck = np.array(unseen_ids(board))
    if len(board) == 5:
        return combos.ranks_on(board)[None]
    if len(board) == 4:
        to_come = deck[:, None]
    else:
        to_come = np.vstack([np.c_[deck, np.roll(deck, stride)] for stride in strides])
    return combos.ranks_on_each(np.hstack([np.tile(ids(board), (len(to_come), 1)), to_come]))

"""The share of the pot that a hand wins if every card is dealt and nobody folds."""

from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import combinations
from math import comb

import numpy as np
from numpy.typing import NDArray

from rei.domain.cards import DECK, Card, Cards
from rei.domain.facts.ranking import Ints, ids, ranks_of, unseen_ids

# The standard error is at most 0.65 points.
SAMPLES = 6000


@dataclass(frozen=True, slots=True)
class Equity:
    share: float
    random_hands: int
    shown_hands: int
    is_exact: bool

    @property
    def assumption(self) -> str:
        counts = {"shown": self.shown_hands, "random": self.random_hands}
        hands = [f"{n} {kind} hand{'s' * (n > 1)}" for kind, n in counts.items() if n]
        method = "every deal counted" if self.is_exact else f"{SAMPLES} sampled deals"
        return f"against {' and '.join(hands)}, with no more folds ({method})"


def equity_of(
    hole: Cards, board: Cards, random_hands: int, shown: tuple[Cards, ...] = ()
) -> Equity:
    if not board and not shown:
        # Suits mean nothing yet, so all 1,326 hands share 169 answers.
        low, high = sorted(hole)
        hole = (Card(low.rank, "c"), Card(high.rank, "c" if low.suit == high.suit else "d"))
    return _equity(tuple(sorted(hole)), board, random_hands, shown)


@lru_cache(maxsize=4096)
def _equity(hole: Cards, board: Cards, random_hands: int, shown: tuple[Cards, ...]) -> Equity:
    deck = np.array(unseen_ids(sum(shown, hole + board)))
    to_come = 5 - len(board)
    needed = to_come + 2 * random_hands
    # Where the dealt cards all go to one place, their order does not matter.
    is_exact = needed in (to_come, 2) and comb(len(deck), needed) <= SAMPLES
    if is_exact:
        places = np.array(list(combinations(range(len(deck)), needed)), dtype=np.int8)
    else:
        places = _shuffles(len(deck))[:, :needed]
    dealt = deck[places]

    def fixed(cards: Cards) -> Ints:
        return np.tile(np.array(ids(cards), dtype=int), (len(places), 1))

    hands = [fixed(hand) for hand in (hole, *shown)]
    hands += [dealt[:, first : first + 2] for first in range(to_come, needed, 2)]
    boards = np.hstack([fixed(board), dealt[:, :to_come]])
    ranks = np.array([ranks_of(np.hstack([hand, boards])) for hand in hands])
    winners = ranks == ranks.min(axis=0)
    share = float((winners[0] / winners.sum(axis=0)).mean())
    return Equity(share, random_hands, len(shown), is_exact)


@cache
def _shuffles(deck_size: int) -> NDArray[np.int8]:
    """The same shuffles for ever: numpy promises that RandomState's stream will not change."""
    keys = np.random.RandomState(len(DECK)).random_sample((SAMPLES, deck_size))
    return keys.argsort(axis=1).astype(np.int8)

"""The network's inputs: a row for each hand that the player could hold, and one for the spot."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from rei.domain.cards import Cards
from rei.domain.facts import combos
from rei.domain.facts.combos import HIGH, LOW, Floats
from rei.domain.facts.ranking import SUIT_BITS, ids
from rei.domain.facts.texture import STRAIGHTS, BoardChange, texture_of
from rei.domain.policy.line import BettingTurn
from rei.domain.policy.showdown import (
    TINY,
    preflop_equities,
    standings_by_river,
    standings_now,
)

ANY_HAND = np.full(combos.COUNT, 1 / combos.COUNT)

Inputs = tuple[Floats, Floats]


def preflop_inputs(
    turn: BettingTurn, own: Floats, rivals: Sequence[Floats], matchups: Floats
) -> Inputs:
    """A row for each cell of the grid."""
    high, low = HIGH[combos.CELL_COMBOS], LOW[combos.CELL_COMBOS]
    suited = combos.IS_SUITED[combos.CELL_COMBOS]
    equity = preflop_equities(matchups, rivals or [ANY_HAND])
    cells = combos.by_cell(own)
    hands = [
        *(high, low, suited, high == low, np.minimum(high - low, 5), high - low == 1),
        *(high == rank for rank in range(9, 13)),
        *(low >= 8, suited & (high == 12), suited & (high == 12) & (low <= 3)),
        matchups @ combos.CELL_SIZES / combos.COUNT,
        equity,
        equity - turn.features.price,
        *_standing(equity, cells),
    ]
    return _rows(hands), np.array([*turn.features, cells @ equity], dtype=np.float32)


def postflop_inputs(turn: BettingTurn, own: Floats, rivals: Sequence[Floats]) -> Inputs:
    """A row for each combo."""
    board, price = turn.board, turn.features.price
    is_dealt = combos.without(board)
    own, field = _scaled(own * is_dealt), _scaled(np.mean(rivals or [own], axis=0) * is_dealt)
    now, river = standings_now(board), standings_by_river(board)
    ahead = now.share_beaten(field)[0]
    shares = river.share_beaten(field)
    shares = shares ** len(rivals) if len(rivals) > 1 else shares
    equity = river.mean(shares)
    fixed, texture = _on_board(board)
    # The opponents' best hands are those that would call a bet; their worst, those that bluff.
    place = _percentile(fixed[:, 0], field)
    best, worst = _scaled(field * (place > 0.7)), _scaled(field * (place < 0.3))
    hands = [
        *(ahead, equity, _logit(equity), river.mean(shares * shares), equity - ahead),
        (equity - price) * turn.features.owes,
        np.tanh((equity - price) * 8) * turn.features.owes,
        river.mean(river.share_beaten(best)),
        *_standing(equity, own),
        _percentile(ahead, own),
        *(_blocked(best), _blocked(worst)),
    ]
    strong, weak = fixed[:, 1] > 0.95, fixed[:, 0] < 0.45
    ranges = [own @ equity, own @ strong, field @ strong, own @ weak, field @ weak]
    spot = np.array([*turn.features, *texture, *ranges], dtype=np.float32)
    return np.hstack([fixed, _rows(hands)]), spot


@lru_cache(maxsize=32)
def _on_board(board: Cards) -> tuple[Floats, list[float]]:
    """What no action changes. The first two columns are equity and strength against any hand."""
    river = standings_by_river(board)
    strength = standings_now(board).share_beaten(ANY_HAND)[0]
    before = standings_now(board[:-1]).share_beaten(ANY_HAND)[0] if len(board) > 3 else strength
    cards = np.array(ids(board))
    ranks, on_board = np.bincount(cards // 4, minlength=13), SUIT_BITS[:, cards].sum(axis=1)
    above = (ranks[::-1] > 0).cumsum()[::-1] - (ranks > 0)  # board ranks over each rank
    is_pair, to_come = HIGH == LOW, len(board) < 5
    paired = np.where(is_pair | (ranks[HIGH] > 0), HIGH, np.where(ranks[LOW] > 0, LOW, -1))

    suit_counts = np.bitwise_count(on_board[:, None] | combos.COMBO_BITS)
    flush_cards = (suit_counts * (combos.COMBO_BITS > 0)).max(axis=0)
    main = int(np.bitwise_count(on_board).argmax())
    # Cards of the board's main suit that outrank the hand's best of it and are still unseen.
    own_bits = combos.COMBO_BITS[main]
    higher = 8191 & ~on_board[main] & -(1 << np.log2(2 * own_bits + 1).astype(int))
    suit_height = (own_bits > 0) / (1 + np.bitwise_count(higher))

    board_ranks = int(np.bitwise_or.reduce(on_board))
    fills = _straight_fills()
    outs = np.bitwise_count(fills[board_ranks | 1 << HIGH | 1 << LOW] & ~fills[board_ranks])
    texture = texture_of(board)
    hands = [
        river.mean(river.share_beaten(ANY_HAND)),
        *(strength, _logit(strength), strength - before, HIGH, LOW, is_pair, HIGH == 12),
        *(paired >= 0, np.where(paired >= 0, above[paired], 5), above[HIGH], above[LOW]),
        (ranks[HIGH] > 0) & (ranks[LOW] > 0),
        *((flush_cards == 4) * to_come, (flush_cards == 3) * (len(board) == 3), flush_cards >= 5),
        *(suit_height * (texture.suited == 2) * to_come, suit_height * (texture.suited > 2)),
        *(np.minimum(outs, 2) * to_come, np.minimum(outs, 2) * (not to_come)),
    ]
    flushes = texture.change in (BoardChange.FLUSH, BoardChange.FOUR_FLUSH)
    spot = [len(board) == 3, len(board) == 5, texture.paired, texture.suited, texture.connected]
    spot += [max(board).rank, flushes, texture.change is BoardChange.OVERCARD]
    return _rows(hands), [float(each) for each in spot]


@lru_cache(maxsize=1)
def _straight_fills() -> np.ndarray:
    """For each set of ranks, as bits, the ranks that would complete a straight."""
    held = np.arange(2**13)
    fills = np.zeros_like(held)
    for ranks in STRAIGHTS.values():
        missing = sum(1 << (rank - 2) for rank in ranks) & ~held
        fills |= missing * (np.bitwise_count(missing) == 1)
    return fills


def _standing(equity: Floats, own: Floats) -> tuple[Floats, Floats]:
    place = _percentile(equity, own)
    return place, _logit(place)


def _percentile(values: Floats, weights: Floats) -> Floats:
    """Where each value, a share, stands in a range."""
    steps = (np.clip(values, 0, 1) * 1000).astype(int)
    level = np.bincount(steps, weights)
    return np.asarray(((level.cumsum() - level / 2) / (level.sum() + TINY))[steps])


def _blocked(weights: Floats) -> Floats:
    """The share of a range that each combo's cards rule out."""
    by_card = np.bincount(combos.COMBOS.ravel(), weights.repeat(2))
    return np.asarray(by_card[combos.COMBOS[:, 0]] + by_card[combos.COMBOS[:, 1]] - weights)


def _logit(share: Floats) -> Floats:
    return np.asarray(np.log((share + 0.01) / (1.01 - share)))


def _scaled(weights: Floats) -> Floats:
    return np.asarray(weights / (weights.sum() + TINY))


def _rows(columns: Sequence[np.ndarray]) -> Floats:
    return np.array(columns, dtype=np.float32).T

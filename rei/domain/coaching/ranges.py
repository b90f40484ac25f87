"""What each player may hold, and the hero's equity against that."""

import numpy as np

from rei.domain.cards import Cards
from rei.domain.facts import combos
from rei.domain.facts.combos import Floats
from rei.domain.facts.spot import Spot
from rei.domain.hand import BOARD_SIZES
from rei.domain.policy.features import ANY_HAND
from rei.domain.policy.history import line_assumed, line_seen
from rei.domain.policy.line import RAISES, BettingLine
from rei.domain.policy.model import Policy
from rei.domain.policy.showdown import standings_now

# Far above real hands. Each turn looks back over all before it, so more would be slow.
MAX_MOVES = 80
# A river bet with a hand that beats under this share of all hands is a bluff.
WEAK_HAND = 0.45
# In theory, bluffs are this share of bets of twice the pot, and fewer of smaller ones.
MAX_BLUFFS = 0.4

Grid = tuple[tuple[float, ...], ...]


def line_of(spot: Spot) -> BettingLine | None:
    """None once the betting is over, and where too little is known to stand in for it."""
    if spot.is_over or not spot.table.bb or len(spot.board) != BOARD_SIZES[spot.street]:
        return None
    if spot.players_active == 1 or spot.runs > 1 or len(spot.moves) > MAX_MOVES:
        return None
    hero = spot.contender
    return line_seen(spot) or (line_assumed(spot, hero.chair) if hero else None)


def range_equity(policy: Policy, spot: Spot, line: BettingLine) -> float | None:
    """Before anyone has entered the pot, against one random hand."""
    hero = spot.contender
    if not (hero and hero.cards):
        return None
    ranges = [_range(policy, spot, line, chair) for chair in line.rivals(hero.chair)]
    return policy.equity(hero.cards, spot.board, ranges or [ANY_HAND])


def range_grid(policy: Policy, spot: Spot, chair: int) -> Grid | None:
    """13 rows of 13, aces first and suited hands above the diagonal. The likeliest hand is 1."""
    line = line_of(spot)
    if line is None:
        return None
    chairs = [seat.chair for seat in line.seats if not seat.folded]
    if chair not in chairs:
        return None
    seen = (card for player in spot.players if player.chair != chair for card in player.cards)
    possible = combos.without((*spot.board, *seen))
    weights = combos.by_cell(_range(policy, spot, line, chair) * possible)
    cells = weights / combos.by_cell(possible).clip(1)
    return tuple(map(tuple, (cells / cells.max()).round(2).reshape(13, 13).tolist()))


def _range(policy: Policy, spot: Spot, line: BettingLine, chair: int) -> Floats:
    player = spot.player(chair)
    if player.cards and player is not spot.hero:
        return combos.only(player.cards)
    weights = policy.ranges(line.turns).get(chair, ANY_HAND)
    river = [turn for turn in line.turns if turn.chair == chair and len(turn.board) == 5]
    has_bet = any(turn.choices[0] in RAISES for turn in river)
    return _with_few_bluffs(weights, line.board) if has_bet else weights


def _with_few_bluffs(weights: Floats, board: Cards) -> Floats:
    """On boards unlike those it learned, the policy can bluff more than any price supports."""
    is_bluff = standings_now(board).share_beaten(ANY_HAND)[0] < WEAK_HAND
    bluffs = float(weights @ is_bluff)
    if not MAX_BLUFFS < bluffs < 1 - 1e-6:
        return weights
    return weights * np.where(is_bluff, MAX_BLUFFS / bluffs, (1 - MAX_BLUFFS) / (1 - bluffs))

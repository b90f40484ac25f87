"""What to do at the hero's turn: the policy's mix, within what the cards and the price settle."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from math import exp, log
from typing import NamedTuple

import numpy as np

from rei.domain.facts import combos
from rei.domain.facts.sheet import Facts
from rei.domain.facts.spot import Spot, SpotPlayer
from rei.domain.hand import ActionType, Phase
from rei.domain.money import CENT, ZERO, Chips
from rei.domain.policy.line import LARGEST_LEARNED, RAISES, BettingLine, BettingTurn, Choice
from rei.domain.policy.model import Policy

# An action with a smaller share of the mix than this is a mistake.
PLAYABLE = 0.1
# How far equity may stray from the price before that alone rules out a call or a fold: with no
# betting to come, for each pot (up to one) still to be bet, and for each player yet to act.
PRICE_MARGIN, MARGIN_PER_POT, MARGIN_PER_PLAYER = 0.2, 0.15, 0.05
# Log-odds of calling for each unit of equity above the price, when the call closes the betting.
PRICE_WEIGHT = 8
# The equity that calling all in before the flop needs for each player who has yet to enter.
RISK_PER_PLAYER = 0.025
# Where the policy is less sure, its chances are raised to this power.
FLATTENING = 0.6
# From this equity after the flop, a hand may be played fast or slowly.
BIG_HAND = 0.8
# The policy learned from stacks of 100 big blinds.
SHORT_STACK, FAMILIAR_STACKS = 15, (40, 200)
FAMILIAR_SEATS = range(3, 7)
# The share of the pot that each size stands for.
SIZES = {Choice.SMALL: 0.33, Choice.MEDIUM: 0.66, Choice.LARGE: 1.0, Choice.HUGE: 1.75}
# A bet of this share of the effective stack might as well be all of it.
COMMITTING = 0.4


class Basis(StrEnum):
    POLICY = "policy"
    PRICE = "price"
    NUTS = "nuts"


class Caveat(StrEnum):
    """How a spot differs from those that the policy learned."""

    TOURNAMENT = "tournament"
    SHORT_STACK = "short_stack"
    DEEP_STACK = "deep_stack"
    TABLE_SIZE = "table_size"
    FORCED_BETS = "forced_bets"  # antes or a straddle
    LIMPED_POT = "limped_pot"
    BET_SIZE = "bet_size"
    UNSEEN_ACTIONS = "unseen_actions"


@dataclass(frozen=True, slots=True)
class Recommendation:
    type: ActionType  # never ALLIN
    amount_to: Chips | None
    all_in: bool
    mix: dict[ActionType, float]  # every legal kind of action
    basis: Basis
    caveat: Caveat | None
    closes_betting: bool  # a call would be the last chips that anyone puts in
    overbets: bool  # the policy has a use for a bet far above the pot


class Shares(NamedTuple):
    fold: float
    call: float  # or check
    bet: float  # or raise


def recommend(policy: Policy, spot: Spot, facts: Facts, line: BettingLine) -> Recommendation | None:
    hero = spot.contender
    if hero is None or facts.range_equity is None or facts.to_call is None or not spot.is_hero_turn:
        return None
    turn, caveat = line.turn_of(hero.chair), caveat_of(spot, facts, line)
    chances = policy.chances(line.turns, _as_learned(turn))[combos.index_of(hero.cards)]
    owes, closes = bool(facts.to_call), line.call_closes_betting(hero.chair)
    can_raise = spot.may_raise and turn.features.can_raise and facts.to_call != hero.stack
    is_legal = np.array([owes, True, can_raise])
    kinds = np.array([chances[Choice.FOLD], chances[Choice.CALL], chances[list(RAISES)].sum()])
    kinds = (kinds.astype(float) + 1e-6) * is_legal
    shares = Shares(*_scaled(kinds**FLATTENING if caveat else kinds).tolist())

    if owes and can_raise and not spot.board:
        shares = _before_the_flop(shares, line, turn)
    if facts.pot_odds and (closes or facts.facing_bet):
        shares = _by_price(shares, line, turn, facts.range_equity - facts.pot_odds)
    if spot.board and facts.range_equity >= BIG_HAND:
        least = 2 * PLAYABLE
        shares = shares._replace(call=max(shares.call, least), bet=max(shares.bet, least))
    is_last_word = spot.street is Phase.RIVER and turn.features.is_last_to_act
    if facts.is_nuts:
        shares = _with_the_nuts(shares, facts, must_bet=is_last_word and can_raise)

    basis = Basis.PRICE if closes else Basis.POLICY
    if facts.is_nuts and spot.street is Phase.RIVER:
        basis, caveat = Basis.NUTS, None if is_last_word else caveat
    elif closes and caveat is Caveat.BET_SIZE and not (shares.fold and shares.call):
        caveat = None  # The price is too far from the equity for the doubt to matter.

    passive = ActionType.CALL if owes else ActionType.CHECK
    aggressive = ActionType.RAISE if owes or not spot.board else ActionType.BET
    mix = _mix((ActionType.FOLD, passive, aggressive), shares, is_legal)
    best, amount_to = max(mix, key=mix.__getitem__), None
    if best is ActionType.CALL:
        amount_to = (hero.bet or ZERO) + facts.to_call
    elif best is aggressive:
        size = Choice.LARGE if _is_limped(turn) else max(RAISES, key=lambda each: chances[each])
        amount_to = _raise_to(spot, hero, line, size)
    overbets = bool(chances[Choice.HUGE] >= PLAYABLE)
    all_in = amount_to == hero.reach
    return Recommendation(best, amount_to, all_in, mix, basis, caveat, closes, overbets)


def caveat_of(spot: Spot, facts: Facts, line: BettingLine) -> Caveat | None:
    """The first that applies."""
    table, (shortest, deepest) = spot.table, FAMILIAR_STACKS
    depth = line.depth(spot.hero.chair) if spot.hero else shortest
    unraised = (turn for turn in line.turns if not turn.board and turn.features.unraised)
    limps = [turn for turn in unraised if turn.features.owes and turn.choices == (Choice.CALL,)]
    differences = {
        Caveat.TOURNAMENT: table.tournament,
        Caveat.UNSEEN_ACTIONS: not spot.saw_every_move,
        Caveat.SHORT_STACK: depth < shortest,
        Caveat.TABLE_SIZE: len(line.seats) not in FAMILIAR_SEATS,
        Caveat.BET_SIZE: facts.facing_bet and (facts.bet_to_pot or 0) > 2 * LARGEST_LEARNED,
        Caveat.DEEP_STACK: depth > deepest,
        Caveat.FORCED_BETS: table.ante or table.bb_ante or _is_straddled(spot),
        Caveat.LIMPED_POT: any(not turn.features.is_small_blind for turn in limps),
    }
    return next((caveat for caveat, applies in differences.items() if applies), None)


def _is_straddled(spot: Spot) -> bool:
    bets = [spot.moves[0].faced] if spot.moves else [player.bet for player in spot.players]
    return any(bet and bet > spot.table.bb for bet in bets)


def _is_limped(turn: BettingTurn) -> bool:
    return not turn.board and turn.features.unraised and turn.features.callers > 0


def _as_learned(turn: BettingTurn) -> BettingTurn:
    """Strong players limp only from the small blind, so other limpers are left out of the spot."""
    features = turn.features
    if not _is_limped(turn):
        return turn
    if not features.owes:
        features = features._replace(callers=1, opponents=1)
        return turn._replace(rivals=turn.rivals[-1:], features=features)
    price = 0.25 if features.is_small_blind else 0.4
    features = features._replace(callers=0, opponents=features.yet_to_act, price=price)
    return turn._replace(rivals=(), features=features)


def _before_the_flop(shares: Shares, line: BettingLine, turn: BettingTurn) -> Shares:
    fold, call, bet = shares
    if line.reach(turn.chair) <= SHORT_STACK:  # No stack is left to play a flop with.
        return Shares(fold, call * 0.25, bet + call * 0.75)
    if _is_limped(turn):  # A hand that is worth a raise is also worth a cheap flop.
        return Shares(fold, call + bet * 0.25, bet * 0.75)
    return shares


def _by_price(shares: Shares, line: BettingLine, turn: BettingTurn, edge: float) -> Shares:
    """Divides what does not raise between folding and calling. `edge` is equity less the price."""
    fold, call, bet = shares
    behind = 0 if len(line.board) == 5 else line.behind_after_call(turn.chair)
    waiting = [seat.chair for seat in line.yet_to_act(turn.chair)]
    pots = min(behind / line.pot_after_call(turn.chair), 1)
    if abs(edge) > PRICE_MARGIN + MARGIN_PER_POT * pots + MARGIN_PER_PLAYER * len(waiting):
        return Shares(0, fold + call, bet) if edge > 0 else Shares(fold + call, 0, bet)
    if behind > 1e-6 or set(waiting) & set(turn.rivals):
        return shares
    # The price says which of the two is better. The policy only adds to how clear that is.
    edge -= RISK_PER_PLAYER * len(waiting)
    side = 1 if edge > 0 else -1
    odds = exp(PRICE_WEIGHT * edge + side * max(side * log(call / fold) / 2, 0.05))
    return Shares((fold + call) / (1 + odds), (fold + call) * odds / (1 + odds), bet)


def _with_the_nuts(shares: Shares, facts: Facts, *, must_bet: bool) -> Shares:
    if not facts.hands_beaten:  # The board is the nuts, so nothing worse can call.
        return Shares(0, 0.8, 0.2)
    return Shares(0, 0, 1) if must_bet else Shares(0, shares.fold + shares.call, shares.bet)


def _scaled(shares: combos.Floats) -> combos.Floats:
    return np.asarray(shares / shares.sum())


def _mix(
    actions: tuple[ActionType, ...], shares: Shares, is_legal: np.ndarray
) -> dict[ActionType, float]:
    """Rounded here, so that a grade follows from the very figures that a client sees."""
    rounded = _scaled(np.array(shares) * is_legal).round(3)
    rounded[rounded.argmax()] += 1 - rounded.sum()
    options = zip(actions, rounded.round(3).tolist(), is_legal, strict=True)
    return {action: share for action, share, legal in options if legal}


def _raise_to(spot: Spot, hero: SpotPlayer, line: BettingLine, size: Choice) -> Chips:
    """A round amount of that size, within the legal limits."""
    table, most, reach = spot.table, hero.reach or ZERO, line.reach(hero.chair)
    blinds = line.top + SIZES[size] * line.pot_after_call(hero.chair)
    if blinds >= COMMITTING * reach or (not spot.board and reach <= SHORT_STACK):
        blinds = reach
        amount = (Decimal(blinds) * table.bb).quantize(CENT)
    else:
        step = table.bb / 2 if table.bb % 2 == 0 or table.bb < 1 else table.bb
        amount = (round(Decimal(blinds) * table.bb / step) * step).quantize(CENT)
    least = spot.min_raise_to or max(2 * Decimal(line.top), Decimal(1)) * table.bb
    return min(max(amount, least.quantize(CENT)), most)

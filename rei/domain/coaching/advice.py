"""What to do at the hero's turn: the policy's mix, within what the cards and the price settle."""

from dataclasses import dataclass
from decimal import Decimal
from enum import StrEnum
from math import exp, log

import numpy as np

from rei.domain.facts import combos
from rei.domain.facts.sheet import Facts
from rei.domain.facts.spot import Spot, SpotPlayer
from rei.domain.hand import ActionType, Phase
from rei.domain.money import CENT, ZERO, Chips
from rei.domain.policy.line import LARGEST_LEARNED, RAISES, BettingLine, Choice
from rei.domain.policy.model import Policy

# An action with a smaller share of the mix than this is a mistake.
PLAYABLE = 0.09
# How far equity may stray from the price before that alone rules out a call or a fold: with no
# betting to come, for each pot (up to one) still to be bet, and for each player yet to act.
PRICE_MARGIN, MARGIN_PER_POT, MARGIN_PER_PLAYER = 0.2, 0.15, 0.05
# Log-odds of calling for each unit of equity above the price, when the call closes the betting.
PRICE_WEIGHT = 8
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


def recommend(policy: Policy, spot: Spot, facts: Facts, line: BettingLine) -> Recommendation | None:
    hero, equity = spot.contender, facts.range_equity
    if hero is None or equity is None or facts.to_call is None or not spot.is_hero_turn:
        return None
    turn, caveat = line.turn_of(hero.chair), caveat_of(spot, facts, line)
    chances = policy.chances(line.turns, turn)[combos.index_of(hero.cards)].astype(float)
    owes, closes = bool(facts.to_call), line.call_closes_betting(hero.chair)
    can_raise = spot.may_raise and turn.features.can_raise and facts.to_call != hero.stack
    is_legal = np.array([owes, True, can_raise])
    shares = np.array([chances[Choice.FOLD], chances[Choice.CALL], chances[list(RAISES)].sum()])
    shares = _scaled((shares + 1e-6) * is_legal)
    if caveat:
        shares = _scaled(shares**0.6)  # Less sure, so fewer actions count as mistakes.

    fold, call, bet = shares.tolist()
    basis = Basis.POLICY
    if owes and can_raise and not spot.board and line.reach(hero.chair) <= SHORT_STACK:
        call, bet = call * 0.25, bet + call * 0.75  # No stack is left to play a flop with.
    if facts.pot_odds and (closes or facts.facing_bet):
        edge = equity - facts.pot_odds
        if closes:
            basis, (fold, call) = Basis.PRICE, _split_by_price(fold, call, edge)
        if abs(edge) > _margin(line, hero.chair):
            fold, call = (0, fold + call) if edge > 0 else (fold + call, 0)
            caveat = None if closes and caveat is Caveat.BET_SIZE else caveat
    if spot.board and equity >= BIG_HAND:
        call, bet = max(call, 2 * PLAYABLE), max(bet, 2 * PLAYABLE * can_raise)
    if facts.is_nuts:
        fold, call = 0, fold + call
        is_last_word = spot.street is Phase.RIVER and turn.features.is_last_to_act
        if not facts.hands_beaten:  # The board is the nuts, so nothing worse can call.
            call, bet = 0.8, 0.2 * can_raise
        elif is_last_word and can_raise:
            call, bet = 0, 1
        if spot.street is Phase.RIVER:
            basis = Basis.NUTS
            caveat = None if is_last_word else caveat

    passive = ActionType.CALL if owes else ActionType.CHECK
    aggressive = ActionType.RAISE if owes or not spot.board else ActionType.BET
    mix = _mix((ActionType.FOLD, passive, aggressive), np.array([fold, call, bet]), is_legal)
    best, amount_to = max(mix, key=mix.__getitem__), None
    if best is ActionType.CALL:
        amount_to = (hero.bet or ZERO) + facts.to_call
    elif best is aggressive:
        amount_to = _raise_to(spot, hero, line, max(RAISES, key=lambda size: chances[size]))
    overbets = bool(chances[Choice.HUGE] >= PLAYABLE)
    all_in = amount_to == hero.reach
    return Recommendation(best, amount_to, all_in, mix, basis, caveat, closes, overbets)


def caveat_of(spot: Spot, facts: Facts, line: BettingLine) -> Caveat | None:
    """The first that applies."""
    table, (shortest, deepest) = spot.table, FAMILIAR_STACKS
    depth = line.depth(spot.hero.chair) if spot.hero else shortest
    opening = [turn for turn in line.turns if not turn.board]
    limpers = sum(turn.features.unraised and turn.choices == (Choice.CALL,) for turn in opening)
    differences = {
        Caveat.TOURNAMENT: table.tournament,
        Caveat.UNSEEN_ACTIONS: not spot.saw_every_move,
        Caveat.SHORT_STACK: depth < shortest,
        Caveat.TABLE_SIZE: len(line.seats) not in FAMILIAR_SEATS,
        Caveat.BET_SIZE: facts.facing_bet and (facts.bet_to_pot or 0) > 2 * LARGEST_LEARNED,
        Caveat.DEEP_STACK: depth > deepest,
        Caveat.FORCED_BETS: table.ante or table.bb_ante or _is_straddled(spot),
        Caveat.LIMPED_POT: limpers > 2 or (limpers == 2 and facts.is_multiway),
    }
    return next((caveat for caveat, applies in differences.items() if applies), None)


def _is_straddled(spot: Spot) -> bool:
    bets = [spot.moves[0].faced] if spot.moves else [player.bet for player in spot.players]
    return any(bet and bet > spot.table.bb for bet in bets)


def _margin(line: BettingLine, chair: int) -> float:
    behind = 0 if len(line.board) == 5 else line.behind_after_call(chair)
    pots = min(behind / line.pot_after_call(chair), 1)
    return PRICE_MARGIN + MARGIN_PER_POT * pots + MARGIN_PER_PLAYER * len(line.yet_to_act(chair))


def _split_by_price(fold: float, call: float, edge: float) -> tuple[float, float]:
    """The price says which of the two is better. The policy only adds to how clear that is."""
    side = 1 if edge > 0 else -1
    odds = exp(PRICE_WEIGHT * edge + side * max(side * log(call / fold) / 2, 0.05))
    return (fold + call) / (1 + odds), (fold + call) * odds / (1 + odds)


def _scaled(shares: combos.Floats) -> combos.Floats:
    return np.asarray(shares / shares.sum())


def _mix(
    actions: tuple[ActionType, ...], shares: combos.Floats, is_legal: np.ndarray
) -> dict[ActionType, float]:
    """Rounded here, so that a grade follows from the very figures that a client sees."""
    rounded = _scaled(shares).round(3)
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

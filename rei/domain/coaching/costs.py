"""What a mistake cost, in big blinds, against the opponents' ranges.

An action is valued as if nobody bet again after the answer to it. That is exact for a call that
closes the betting and near enough for other calls and folds. Bets are valued only on the river
or all in.
"""

from rei.domain.coaching.assessment import Assessment
from rei.domain.facts import combos
from rei.domain.facts.spot import Move
from rei.domain.hand import ActionType
from rei.domain.policy.features import ANY_HAND
from rei.domain.policy.history import in_blinds
from rei.domain.policy.line import BettingLine, Choice
from rei.domain.policy.model import Policy


def cost_of(policy: Policy, before: Assessment, move: Move) -> float | None:
    """None where it cannot be worked out, or where this simple sum shows no loss."""
    best, line, equity = before.recommendation, before.line, before.facts.range_equity
    if best is None or line is None or equity is None:
        return None
    spot, call = before.spot, in_blinds(before.spot, before.facts.to_call)
    passive = equity * (in_blinds(spot, before.facts.winnable_pot or spot.pot) + call) - call
    if not before.is_against_ranges and move.type is not ActionType.FOLD:
        passive = min(passive, 0)  # A limp's equity against a random hand promises nothing.

    if move.is_aggressive:
        taken = _value_of_bet(policy, before, line, in_blinds(spot, move.amount_to))
    else:
        taken = 0 if move.type is ActionType.FOLD else passive
    if best.type is ActionType.FOLD:
        better: float | None = 0
    elif best.type in (ActionType.CHECK, ActionType.CALL) or move.type is ActionType.FOLD:
        better = passive
    else:
        better = _value_of_bet(policy, before, line, in_blinds(spot, best.amount_to))
        if better is None and move.is_aggressive:
            better = passive
    if taken is None or better is None:
        return None
    cost = round(better - taken, 1)
    return cost if cost > 0 else None


def _value_of_bet(
    policy: Policy, before: Assessment, line: BettingLine, amount_to: float
) -> float | None:
    """Opponents answer in turn by the policy, and the first to stay in goes to showdown."""
    hero = before.spot.contender
    if hero is None or not all(seat.stack for seat in line.opponents(hero.chair)):
        return None
    if len(line.board) < 5 and amount_to < line.reach(hero.chair) - 1e-6:
        return None
    own, pot = line.seat(hero.chair).bet, line.pot
    possible = combos.without(hero.cards + line.board)
    value, all_fold = 0.0, 1.0
    line = line.after(hero.chair, amount_to)
    for rival in line.opponents(hero.chair):
        held = policy.ranges(line.turns).get(rival.chair, ANY_HAND) * possible
        staying = held * (1 - policy.chances(line.turns, line.turn_of(rival.chair))[:, Choice.FOLD])
        stays = float(staying.sum() / held.sum())
        matched = min(amount_to, rival.bet + rival.stack)
        equity = policy.equity(hero.cards, line.board, [staying / staying.sum()])
        value += all_fold * stays * (equity * (pot + 2 * matched - own - rival.bet) - matched + own)
        all_fold *= 1 - stays
        line = line.after(rival.chair, None)
    return value + all_fold * pot

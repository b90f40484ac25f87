"""The hero's decisions, each graded by the recommendation that stood when it was made."""

from dataclasses import dataclass
from enum import StrEnum, auto

from rei.domain.coaching.advice import BIG_HAND, PLAYABLE, Recommendation
from rei.domain.coaching.assessment import Assessment
from rei.domain.coaching.costs import cost_of
from rei.domain.facts.holding import Strength
from rei.domain.facts.sheet import Facts
from rei.domain.facts.spot import Move
from rei.domain.hand import ActionType, Phase
from rei.domain.policy.history import in_blinds
from rei.domain.policy.line import LARGEST_LEARNED, SHOVING_STACK
from rei.domain.policy.model import Policy

# A fold or a check with this share of the mix needs no thought.
OBVIOUS = 0.9
# Equity against the opponents' ranges from which a bet is for value, or for thin value.
VALUE, THIN_VALUE = 0.65, 0.5


class Grade(StrEnum):
    ROUTINE = "routine"
    SOUND = "sound"
    CLOSE = "close"
    QUESTIONABLE = "questionable"
    UNGRADED = "ungraded"  # the cards are not known


class DecisionKind(StrEnum):
    UNKNOWN = auto()

    EASY_FOLD = auto()
    CLOSE_FOLD = auto()
    DRAW_FOLD = auto()
    LIMP = auto()
    PLAYABLE_CALL = auto()
    WIDE_CALL = auto()
    ALL_IN_CALL = auto()
    VALUE_CALL = auto()
    BLUFF_CATCH = auto()
    DRAW_CALL = auto()
    IMPLIED_CALL = auto()
    FLOAT = auto()
    STANDARD_RAISE = auto()
    LIGHT_RAISE = auto()
    VALUE_BET = auto()
    THIN_BET = auto()
    SEMI_BLUFF = auto()
    BLUFF = auto()
    EASY_CHECK = auto()
    POT_CONTROL = auto()
    DRAW_CHECK = auto()
    SLOW_PLAY = auto()

    # The kinds of questionable decision
    FREE_FOLD = auto()
    TIGHT_FOLD = auto()
    PRICED_IN_FOLD = auto()
    LOOSE_CALL = auto()
    OVERPRICED_CALL = auto()
    MISSED_RAISE = auto()
    MISSED_VALUE = auto()
    MISSED_BLUFF = auto()
    LOOSE_RAISE = auto()
    OVERPLAY = auto()
    POOR_BLUFF = auto()
    OVERSIZED_BET = auto()
    OVERSIZED_SHOVE = auto()


# An obvious fold to a huge bet matters less than a doubtful call of a small one.
_INTEREST = {Grade.ROUTINE: 0.2, Grade.CLOSE: 1.5}


@dataclass(frozen=True, slots=True)
class Decision:
    move: Move
    before: Assessment | None = None  # the prompt that it answered; a live hand keeps none
    step: int | None = None
    verdict: DecisionKind = DecisionKind.UNKNOWN
    grade: Grade = Grade.UNGRADED
    cost: float | None = None  # of a questionable decision, in big blinds

    @property
    def recommendation(self) -> Recommendation | None:
        return self.before.recommendation if self.before else None

    @property
    def weight(self) -> float:
        """The chips that hung on it, scaled by how much there was to decide."""
        move, facts = self.move, self.before.facts if self.before else None
        stakes = [move.added or move.amount_to or 0, (move.pot_before or 0) / 8]
        if facts:
            stakes = [min(stakes[0], facts.effective_stack or stakes[0]), facts.to_call or 0]
            stakes.append((facts.winnable_pot or facts.pot) / 8)
        return float(max(stakes)) * _INTEREST.get(self.grade, 1.0)


def judge(policy: Policy, before: Assessment, move: Move, step: int | None = None) -> Decision:
    best = before.recommendation
    if move.type is ActionType.FOLD and before.facts.to_call == 0:
        mistake = DecisionKind.FREE_FOLD
    elif best is None:
        return Decision(move, before, step)
    elif (share := _share_of(move, best)) < PLAYABLE:
        mistake = _mistake(before.facts, move, best)
    elif _is_oversized(before, move, best):
        mistake = DecisionKind.OVERSIZED_SHOVE if move.all_in else DecisionKind.OVERSIZED_BET
    else:
        grade = Grade.SOUND if share == best.mix[best.type] else Grade.CLOSE
        if share >= OBVIOUS and move.type in (ActionType.FOLD, ActionType.CHECK):
            grade = Grade.ROUTINE
        return Decision(move, before, step, _play(before.facts, move, best, grade), grade)
    return Decision(move, before, step, mistake, Grade.QUESTIONABLE, cost_of(policy, before, move))


def key_decision(decisions: list[Decision]) -> Decision | None:
    """The dearest mistake, or else the decision with most at stake. Of equals, the later."""
    return max(
        reversed(decisions),
        key=lambda each: (each.grade is Grade.QUESTIONABLE, each.cost or 0, each.weight),
        default=None,
    )


def is_for_value(facts: Facts) -> bool:
    least = VALUE if facts.hand_strength is Strength.AIR else THIN_VALUE
    return (facts.range_equity or 0) >= least and not _is_drawing(facts)


def _share_of(move: Move, best: Recommendation) -> float:
    """A raise that nobody has the chips to answer amounts to a call."""
    passive = ActionType.CALL if ActionType.CALL in best.mix else ActionType.CHECK
    return best.mix.get(move.type, best.mix[passive])


def _is_oversized(before: Assessment, move: Move, best: Recommendation) -> bool:
    line, spot = before.line, before.spot
    if not (line and move.is_aggressive and move.amount_to) or before.facts.is_nuts:
        return False
    risked = min(in_blinds(spot, move.amount_to), line.reach(move.chair))
    if best.type is move.type and risked <= 2 * in_blinds(spot, best.amount_to):
        return False
    if not spot.board and line.reach(move.chair) <= SHOVING_STACK:
        return False
    limit = LARGEST_LEARNED * (3 if best.overbets or best.caveat else 1.5)
    return line.size_of(move.chair, risked) > limit


def _is_drawing(facts: Facts) -> bool:
    return bool(facts.outs) and facts.hand_strength in (Strength.AIR, Strength.WEAK)


def _mistake(facts: Facts, move: Move, best: Recommendation) -> DecisionKind:
    preflop = facts.street is Phase.PREFLOP
    match move.type:
        case ActionType.FOLD:
            return DecisionKind.PRICED_IN_FOLD if _is_drawing(facts) else DecisionKind.TIGHT_FOLD
        case ActionType.CALL if best.type is ActionType.FOLD:
            is_loose = preflop and not best.closes_betting
            return DecisionKind.LOOSE_CALL if is_loose else DecisionKind.OVERPRICED_CALL
        case ActionType.CHECK if not preflop:
            return DecisionKind.MISSED_VALUE if is_for_value(facts) else DecisionKind.MISSED_BLUFF
        case ActionType.CALL | ActionType.CHECK:
            return DecisionKind.MISSED_RAISE
    if preflop:
        return DecisionKind.OVERPLAY if best.type is ActionType.CALL else DecisionKind.LOOSE_RAISE
    is_bluff = facts.hand_strength in (Strength.AIR, Strength.WEAK) and not is_for_value(facts)
    return DecisionKind.POOR_BLUFF if is_bluff else DecisionKind.OVERPLAY


def _play(facts: Facts, move: Move, best: Recommendation, grade: Grade) -> DecisionKind:
    """Names an action that is no mistake."""
    equity, strength = facts.range_equity or 0, facts.hand_strength
    if move.is_aggressive:
        return _bet(facts, best)
    if move.type is ActionType.CALL:
        return _call(facts, best, grade)
    if move.type is ActionType.FOLD:
        if _is_drawing(facts):
            return DecisionKind.DRAW_FOLD
        return DecisionKind.EASY_FOLD if grade is Grade.ROUTINE else DecisionKind.CLOSE_FOLD
    if equity >= (BIG_HAND if strength else VALUE) and facts.street is not Phase.RIVER:
        return DecisionKind.SLOW_PLAY
    if _is_drawing(facts):
        return DecisionKind.DRAW_CHECK
    has_little = strength in (None, Strength.AIR) or equity < 1 - VALUE
    return DecisionKind.EASY_CHECK if has_little else DecisionKind.POT_CONTROL


def _bet(facts: Facts, best: Recommendation) -> DecisionKind:
    equity, strength = facts.range_equity or 0, facts.hand_strength
    if equity >= VALUE and is_for_value(facts):
        return DecisionKind.VALUE_BET
    if strength is None:
        is_light = equity < THIN_VALUE and (facts.facing_bet or best.type is not ActionType.RAISE)
        return DecisionKind.LIGHT_RAISE if is_light else DecisionKind.STANDARD_RAISE
    if _is_drawing(facts):
        return DecisionKind.SEMI_BLUFF
    if is_for_value(facts) or strength in (Strength.STRONG, Strength.MONSTER):
        return DecisionKind.THIN_BET
    if facts.outs:
        return DecisionKind.SEMI_BLUFF
    is_thin = equity >= (1 - VALUE if strength is Strength.MEDIUM else THIN_VALUE)
    return DecisionKind.THIN_BET if is_thin else DecisionKind.BLUFF


def _call(facts: Facts, best: Recommendation, grade: Grade) -> DecisionKind:
    is_river = facts.street is Phase.RIVER
    if not (facts.facing_bet or best.closes_betting):
        return DecisionKind.LIMP
    if (facts.range_equity or 0) >= VALUE or facts.is_nuts:
        return DecisionKind.VALUE_CALL
    if not is_river and (best.closes_betting or facts.to_call == facts.effective_stack):
        return DecisionKind.ALL_IN_CALL
    if facts.street is Phase.PREFLOP:
        is_wide = grade is Grade.CLOSE and best.type is ActionType.FOLD
        return DecisionKind.WIDE_CALL if is_wide else DecisionKind.PLAYABLE_CALL
    if _is_drawing(facts):
        has_odds = (facts.hit_next_card or 0) >= (facts.pot_odds or 1)
        return DecisionKind.DRAW_CALL if has_odds else DecisionKind.IMPLIED_CALL
    floats = facts.hand_strength is Strength.AIR and not is_river
    return DecisionKind.FLOAT if floats else DecisionKind.BLUFF_CATCH

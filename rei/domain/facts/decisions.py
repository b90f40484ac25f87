"""The hero's decisions, each judged on what could be seen when it was made."""

from dataclasses import dataclass
from enum import StrEnum

from rei.domain.facts.betting import folds_needed
from rei.domain.facts.holding import Strength
from rei.domain.facts.seating import Position
from rei.domain.facts.sheet import SpotAnalysis
from rei.domain.facts.spot import Move
from rei.domain.facts.starting import StartingHand
from rei.domain.hand import ActionType, Phase

_GOOD_STARTS = (StartingHand.PREMIUM, StartingHand.STRONG)
_POOR_STARTS = (StartingHand.WEAK_ACE, StartingHand.MARGINAL, StartingHand.JUNK)
_VALUE = (Strength.STRONG, Strength.MONSTER)
# At or below this many big blinds, any ace or face card is a raising hand.
SHORT_STACK = 15
# A shove of over nine times the pot has to win at once this often.
OVERSIZED = 0.9


class Grade(StrEnum):
    ROUTINE = "routine"
    SOUND = "sound"
    CLOSE = "close"
    QUESTIONABLE = "questionable"
    UNGRADED = "ungraded"  # the cards are not known


class DecisionKind(StrEnum):
    UNKNOWN = "unknown"
    EASY_FOLD = "easy_fold"
    CLOSE_FOLD = "close_fold"
    TIGHT_FOLD = "tight_fold"
    FREE_FOLD = "free_fold"
    DRAW_FOLD = "draw_fold"
    PRICED_IN_FOLD = "priced_in_fold"
    LIMP = "limp"
    PLAYABLE_CALL = "playable_call"
    WIDE_CALL = "wide_call"
    LOOSE_CALL = "loose_call"
    OVERPRICED_CALL = "overpriced_call"
    ALL_IN_CALL = "all_in_call"
    VALUE_CALL = "value_call"
    BLUFF_CATCH = "bluff_catch"
    DRAW_CALL = "draw_call"
    IMPLIED_CALL = "implied_call"
    FLOAT = "float"
    STANDARD_RAISE = "standard_raise"
    LIGHT_RAISE = "light_raise"
    LOOSE_RAISE = "loose_raise"
    VALUE_BET = "value_bet"
    THIN_BET = "thin_bet"
    SEMI_BLUFF = "semi_bluff"
    BLUFF = "bluff"
    OVERSIZED_SHOVE = "oversized_shove"
    EASY_CHECK = "easy_check"
    POT_CONTROL = "pot_control"
    DRAW_CHECK = "draw_check"
    SLOW_PLAY = "slow_play"
    MISSED_VALUE = "missed_value"

    @property
    def grade(self) -> Grade:
        return next(
            (grade for grade, names in _GRADES.items() if self in names.split()), Grade.CLOSE
        )


_GRADES = {
    Grade.UNGRADED: "unknown",
    Grade.ROUTINE: "easy_fold easy_check",
    Grade.SOUND: "draw_fold playable_call value_call draw_call standard_raise value_bet semi_bluff"
    " pot_control draw_check",
    Grade.QUESTIONABLE: "tight_fold free_fold priced_in_fold loose_call overpriced_call loose_raise"
    " oversized_shove missed_value",
}
# An obvious fold to a huge bet matters less than a doubtful call of a small one.
_INTEREST = {Grade.ROUTINE: 0.2, Grade.CLOSE: 1.5, Grade.QUESTIONABLE: 3.0}


@dataclass(frozen=True, slots=True)
class Decision:
    move: Move
    before: SpotAnalysis | None = None  # the prompt that it answered; a live hand keeps none
    step: int | None = None

    @property
    def verdict(self) -> DecisionKind:
        if self.before is None:
            return DecisionKind.UNKNOWN
        if self.move.type is ActionType.FOLD and self.before.facts.to_call == 0:
            return DecisionKind.FREE_FOLD
        if _is_oversized(self.before, self.move):
            return DecisionKind.OVERSIZED_SHOVE
        if self.before.facts.starting_hand:
            return _before_the_flop(self.before, self.move)
        return _after_the_flop(self.before, self.move)

    @property
    def weight(self) -> float:
        """The chips that hung on it, scaled by how much there was to decide."""
        move, facts = self.move, self.before.facts if self.before else None
        stakes = [move.added or move.amount_to or 0, (move.pot_before or 0) / 8]
        if facts:
            stakes = [min(stakes[0], facts.effective_stack or stakes[0]), facts.to_call or 0]
            stakes.append((facts.winnable_pot or facts.pot) / 8)
        return float(max(stakes)) * _INTEREST.get(self.verdict.grade, 1.0)


def key_decision(decisions: list[Decision]) -> Decision | None:
    """The one that mattered; of equals, the later."""
    return max(reversed(decisions), key=lambda decision: decision.weight, default=None)


def ends_the_betting(analysis: SpotAnalysis) -> bool:
    """Whether a call would see every remaining card at no further cost."""
    facts = analysis.facts
    return bool(facts.to_call) and facts.to_call == facts.effective_stack


def draw_chance(analysis: SpotAnalysis) -> float | None:
    """The chance of hitting that a call buys: one card, or all of them when all in."""
    facts = analysis.facts
    return facts.hit_by_river if ends_the_betting(analysis) else facts.hit_next_card


def is_overpriced(analysis: SpotAnalysis) -> bool:
    """A bettor's hand is better than a random one, so falling short of even that settles it."""
    facts = analysis.facts
    return facts.equity is not None and facts.pot_odds is not None and facts.equity < facts.pot_odds


def _is_oversized(before: SpotAnalysis, move: Move) -> bool:
    facts = before.facts
    deep = (facts.effective_stack or 0) > 2 * SHORT_STACK * facts.big_blind
    risk = folds_needed(before.spot, move) or 0
    return move.all_in and deep and risk > OVERSIZED and not facts.is_nuts


def _before_the_flop(before: SpotAnalysis, move: Move) -> DecisionKind:
    facts, hand = before.facts, before.facts.starting_hand
    raises = sum(other.is_aggressive for other in before.spot.moves)
    short = (facts.effective_stack or 0) <= SHORT_STACK * facts.big_blind
    early = facts.position in (Position.UNDER_THE_GUN, Position.MIDDLE, Position.HIJACK)
    if move.is_aggressive:
        if hand in _GOOD_STARTS:
            return DecisionKind.VALUE_BET
        if hand is StartingHand.JUNK and (early or raises) and not short:
            return DecisionKind.LOOSE_RAISE
        light = raises or hand is StartingHand.JUNK or (early and hand in _POOR_STARTS)
        return DecisionKind.LIGHT_RAISE if light else DecisionKind.STANDARD_RAISE
    if move.type is ActionType.CHECK:
        return DecisionKind.SLOW_PLAY if hand in _GOOD_STARTS else DecisionKind.EASY_CHECK
    if move.type is ActionType.FOLD:
        if (hand in _GOOD_STARTS and not raises) or (hand is StartingHand.PREMIUM and raises == 1):
            return DecisionKind.TIGHT_FOLD
        invited = raises == 1 if facts.position is Position.BIG_BLIND else not (raises or early)
        easy = hand is StartingHand.JUNK or (hand in _POOR_STARTS and not invited)
        return DecisionKind.EASY_FOLD if easy else DecisionKind.CLOSE_FOLD
    if ends_the_betting(before):
        if hand is StartingHand.PREMIUM:
            return DecisionKind.VALUE_CALL
        return DecisionKind.OVERPRICED_CALL if is_overpriced(before) else DecisionKind.ALL_IN_CALL
    if not raises:
        return DecisionKind.LIMP
    if hand in _POOR_STARTS:
        cheap = (facts.position is Position.BIG_BLIND and raises == 1) or (
            facts.pot_odds or 1
        ) <= 0.25
        return (
            DecisionKind.WIDE_CALL
            if cheap or hand is not StartingHand.JUNK
            else DecisionKind.LOOSE_CALL
        )
    return DecisionKind.VALUE_CALL if hand is StartingHand.PREMIUM else DecisionKind.PLAYABLE_CALL


def _after_the_flop(before: SpotAnalysis, move: Move) -> DecisionKind:
    facts, strength = before.facts, before.facts.hand_strength
    if strength is None:
        return DecisionKind.UNKNOWN
    drawing = bool(facts.outs) and strength in (Strength.AIR, Strength.WEAK)
    priced_in = (draw_chance(before) or 0) >= (facts.pot_odds or 1)
    if move.is_aggressive:
        if strength in _VALUE:
            return DecisionKind.VALUE_BET
        if drawing or (facts.facing_bet and (facts.outs or 0) >= 8):
            return DecisionKind.SEMI_BLUFF
        thin = strength is Strength.MEDIUM and not facts.facing_bet
        return DecisionKind.THIN_BET if thin else DecisionKind.BLUFF
    if move.type is ActionType.CHECK:
        if strength in _VALUE:
            last_chance = facts.street is Phase.RIVER and facts.in_position
            if last_chance:
                return (
                    DecisionKind.MISSED_VALUE
                    if (facts.equity or 0) >= 0.93
                    else DecisionKind.POT_CONTROL
                )
            return DecisionKind.SLOW_PLAY
        if drawing:
            return DecisionKind.DRAW_CHECK
        return DecisionKind.EASY_CHECK if strength is Strength.AIR else DecisionKind.POT_CONTROL
    if move.type is ActionType.FOLD:
        if priced_in:
            return DecisionKind.PRICED_IN_FOLD
        if strength is Strength.MONSTER and (facts.hands_beaten or 0) >= 0.98:
            return DecisionKind.TIGHT_FOLD
        if drawing and (facts.outs or 0) < 8:
            return DecisionKind.DRAW_FOLD
        nothing = not drawing and (strength is Strength.AIR or is_overpriced(before))
        return DecisionKind.EASY_FOLD if nothing else DecisionKind.CLOSE_FOLD
    if strength in _VALUE:
        raised = sum(other.is_aggressive for other in before.spot.street_moves) > 1
        big_river = facts.street is Phase.RIVER and (facts.pot_odds or 0) >= 0.3
        under_fire = big_river or (raised and not ends_the_betting(before))
        catching = strength is Strength.STRONG and under_fire
        return DecisionKind.BLUFF_CATCH if catching else DecisionKind.VALUE_CALL
    if priced_in:
        return DecisionKind.DRAW_CALL
    if is_overpriced(before):
        return DecisionKind.OVERPRICED_CALL
    if facts.street is Phase.RIVER:
        return DecisionKind.BLUFF_CATCH
    if ends_the_betting(before):
        return DecisionKind.ALL_IN_CALL
    if drawing:
        return DecisionKind.IMPLIED_CALL
    return DecisionKind.FLOAT if strength is Strength.AIR else DecisionKind.BLUFF_CATCH

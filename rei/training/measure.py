"""Measures a policy through the same recommendations and grades that players get."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from statistics import fmean

from rei.domain.coaching.assessment import Assessment, assess
from rei.domain.coaching.decisions import Grade, judge
from rei.domain.facts.equity import equity_of
from rei.domain.facts.spot import Move
from rei.domain.hand import ActionType
from rei.domain.money import ZERO, to_chips
from rei.domain.narration.replay import Replay
from rei.domain.policy.model import Policy
from rei.domain.readers import ReadHand
from rei.training.corpus import Option, SolverRow, holes_of

BOT = "Pluribus"


@dataclass(frozen=True, slots=True)
class Score:
    name: str
    values: list[float]

    @property
    def mean(self) -> float:
        return fmean(self.values or [0])


def against_solver(policy: Policy, rows: Iterable[SolverRow]) -> list[Score]:
    """A mistake is each kind of action on offer that is not the solver's, at its first size."""
    preflop = Score("The solver's kind of action, before the flop", [])
    postflop = Score("The solver's kind of action, on unseen flops", [])
    caught = Score("Mistakes graded questionable", [])
    blamed = Score("The solver's own play graded questionable", [])
    for row in rows:
        before = assess(row.spot, policy)
        best = _move(before, row.best)
        agrees = before.recommendation and before.recommendation.type is best.type
        (postflop if row.spot.board else preflop).values.append(bool(agrees))
        blamed.values.append(judge(policy, before, best).grade is Grade.QUESTIONABLE)
        moves = {move.type: move for move in (_move(before, each) for each in row.options[::-1])}
        for move in moves.values():
            if move.type is not best.type:
                caught.values.append(judge(policy, before, move).grade is Grade.QUESTIONABLE)
    return [preflop, postflop, caught, blamed]


def against_play(policy: Policy, hands: Iterable[ReadHand]) -> list[Score]:
    """Equity is taken whenever any player faces a bet after the flop."""
    blamed = Score("Pluribus's own plays graded questionable", [])
    errors: dict[str, list[float]] = {"rangeEquity": [], "equity": []}
    for played in hands:
        for seat in played.spec.seats:
            if seat.name == BOT:
                decisions = Replay.of(played.tape, seat.chair).decisions(policy)
                blamed.values.extend(each.grade is Grade.QUESTIONABLE for each in decisions)
        for before, real in _facing_bets(policy, played):
            errors["rangeEquity"].append((before.facts.range_equity or 0) - real)
            errors["equity"].append((before.facts.equity or 0) - real)
    scores = [blamed]
    for name, values in errors.items():
        scores.append(Score(f"{name} against the real cards, bias", values))
        scores.append(Score(f"{name} against the real cards, mean error", [*map(abs, values)]))
    return scores


def _facing_bets(policy: Policy, played: ReadHand) -> Iterator[tuple[Assessment, float]]:
    tape, holes = played.tape, holes_of(played)
    for event in tape.events:
        state, chair = event.state, event.state.action_chair
        if chair is not None and state.board and state.legal and state.legal.call:
            spot = Replay.of(tape, chair).spots[event.seq]
            shown = tuple(holes[rival.chair] for rival in spot.rivals_of(chair))
            yield assess(spot, policy), equity_of(holes[chair], spot.board, 0, shown).share


def _move(before: Assessment, option: Option) -> Move:
    (action, amount), spot, call = option, before.spot, before.facts.to_call
    assert spot.hero is not None
    amount_to = spot.hero.reach if action is ActionType.ALLIN else to_chips(amount or ZERO)
    if action is ActionType.ALLIN and not spot.may_raise:
        action = ActionType.CALL
    elif action in (ActionType.ALLIN, ActionType.BET, ActionType.RAISE):
        action = ActionType.RAISE if call or not spot.board else ActionType.BET
    return Move(spot.street, spot.hero.chair, action, amount_to, amount_to == spot.hero.reach)

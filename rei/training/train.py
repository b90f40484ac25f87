"""Trains the policy.

Its inputs include the ranges that it gives itself, so each street's network is fitted several
times: first on ranges that no action narrows, then on those of the fit before.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from rei.domain.cards import Cards
from rei.domain.facts import combos
from rei.domain.facts.combos import Floats
from rei.domain.hand import ActionType
from rei.domain.narration.replay import Replay
from rei.domain.policy.history import line_seen
from rei.domain.policy.line import BettingTurn, Choice
from rei.domain.policy.model import Policy
from rei.domain.policy.network import penalties
from rei.domain.policy.showdown import count_matchups
from rei.domain.readers import ReadHand
from rei.training.corpus import SolverRow, holes_of
from rei.training.fitting import Recipe, fit

ROUNDS = 3
PREFLOP = Recipe(hidden=(64, 48), epochs=20, dropout=0.15, decay=0.2, solver_weight=10)
POSTFLOP = Recipe(hidden=(96, 48), epochs=40, dropout=0.15, decay=0.2, solver_weight=3)


@dataclass(frozen=True, slots=True)
class TrainingDecision:
    turns: tuple[BettingTurn, ...]  # the last is the decision, with what was chosen
    hole: Cards
    by_solver: bool


def train(
    rows: Iterable[SolverRow],
    hands: Iterable[ReadHand],
    tell: Callable[[str], None],
    matchups: Floats | None = None,
) -> Policy:
    examples = [*_solved(rows), *_played(hands)]
    policy = Policy(count_matchups() if matchups is None else matchups)
    for street, recipe in (("preflop", PREFLOP), ("postflop", POSTFLOP)):
        some = [each for each in examples if bool(each.turns[-1].board) == (street == "postflop")]
        weights = np.array([recipe.solver_weight if each.by_solver else 1.0 for each in some])
        for number in range(1, ROUNDS + 1):
            tell(f"Fitting {len(some):,} {street} decisions, round {number} of {ROUNDS}")
            network = fit(*_arrays(policy, some), weights, recipe)
            policy = replace(policy, **{street: network})  # type: ignore[arg-type]
    return policy


def _solved(rows: Iterable[SolverRow]) -> Iterator[TrainingDecision]:
    # In this order, rows that begin alike share their cached ranges.
    for row in sorted(rows, key=lambda row: (row.spot.board[:3], repr(row.spec.actions))):
        line, hero, (action, amount) = line_seen(row.spot), row.spot.hero, row.best
        if line and hero:
            bets = {ActionType.FOLD: None, ActionType.ALLIN: float("inf")}
            amount_to = bets.get(action, (amount or 0) / float(row.spot.table.bb))
            yield TrainingDecision(
                line.after(hero.chair, amount_to).turns, hero.cards, by_solver=True
            )


def _played(hands: Iterable[ReadHand]) -> Iterator[TrainingDecision]:
    for played in hands:
        spots = Replay.of(played.tape, None).spots
        line = line_seen(next(spot for spot in reversed(spots) if spot.last_move))
        for count, turn in enumerate(line.turns if line else (), 1):
            if line and (turn.features.owes or turn.choices != (Choice.FOLD,)):
                yield TrainingDecision(
                    line.turns[:count], holes_of(played)[turn.chair], by_solver=False
                )


def _arrays(policy: Policy, examples: list[TrainingDecision]) -> tuple[Floats, Floats, Floats]:
    inputs, targets = [], np.zeros((len(examples), len(Choice)), dtype=np.float32)
    for example, target in zip(examples, targets, strict=True):
        turn, combo = example.turns[-1], combos.index_of(example.hole)
        hands, spot = policy.inputs(policy.ranges(example.turns[:-1]), turn)
        inputs.append(np.concatenate([hands[combo if turn.board else combos.CELLS[combo]], spot]))
        target[list(turn.choices)] = 1
    ruled_out = np.array([penalties(example.turns[-1].features) for example in examples])
    return np.array(inputs), ruled_out, targets

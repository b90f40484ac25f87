"""Scores for predictions, each given as a pair of the true label and the predicted one."""

from collections.abc import Hashable, Sequence
from statistics import fmean

Outcomes = Sequence[tuple[Hashable, Hashable]]


def f1(outcomes: Outcomes, label: Hashable) -> float:
    hits = sum(truth == predicted == label for truth, predicted in outcomes)
    claims = sum((truth == label) + (predicted == label) for truth, predicted in outcomes)
    return 2 * hits / claims if claims else 0.0


def macro_f1(outcomes: Outcomes) -> float:
    return fmean(f1(outcomes, label) for label in {truth for truth, _ in outcomes})

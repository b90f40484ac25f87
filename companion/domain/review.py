"""Why a line goes to review, and what a reviewer's answers come to."""

from collections.abc import Iterable
from dataclasses import replace
from enum import StrEnum

from companion.domain.reading import Correction, FarewellType


class ReviewReason(StrEnum):
    """In the order in which the desk serves them."""

    CRISIS = "crisis"
    REPORT = "report"
    # Ahead of the rest, or a backlog would let through only those samples that also look wrong.
    SAMPLE = "sample"
    LOOP = "loop"
    DISAGREEMENT = "disagreement"
    LOW_CONFIDENCE = "low_confidence"

    @property
    def rank(self) -> int:
        return list(ReviewReason).index(self)

    @property
    def is_settled_by_a_verdict(self) -> bool:
        """Whether one verdict on a line spares staff this reason from then on."""
        return self.rank > ReviewReason.SAMPLE.rank


def most_urgent(reasons: Iterable[str]) -> int:
    return min(ReviewReason(reason).rank for reason in reasons)


def spelled_out(said: Correction) -> Correction:
    """Add what a reviewer plainly means: tsundere is no abuse, whatever the words."""
    is_tsundere = said.is_tsundere or said.farewell_type is FarewellType.TSUNDERE
    return replace(said, is_abusive=False) if is_tsundere and said.is_abusive is None else said


def keeping_crisis(said: Correction, is_crisis: bool) -> Correction:
    """A crisis flag is lifted only in so many words, never as a side effect."""
    return replace(said, is_crisis=True) if is_crisis and said.is_crisis is None else said


def for_alike_lines(labels: Correction) -> Correction:
    """What may carry over to other messages. "No crisis" is only ever true of one."""
    return replace(labels, is_crisis=labels.is_crisis or None)


def merged(earlier: Correction, later: Correction) -> Correction:
    return Correction.from_dict(earlier.to_dict() | later.to_dict())

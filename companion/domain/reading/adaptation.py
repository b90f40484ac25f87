"""What a game has learned from its reviewers, kept apart from the shipped models."""

from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field

from agl.text.classifier import LinearClassifier
from agl.text.features import Features
from companion.domain.reading.opinions import Opinion, Opinions, Question

# No first opinion is so sure that verdicts cannot overturn it.
_LEAST_CHANCE = 0.02

# Every line shares a few letters with the verdicts. A shift this small, in log-odds, is that noise.
_LEAST_SHIFT = 1.0


@dataclass(frozen=True, eq=False)
class Adaptation:
    """For each question, a shift in log-odds by wording. It outlives new shipped weights."""

    shifts: Mapping[Question, LinearClassifier] = field(default_factory=dict)

    def adjust(self, opinions: Opinions, wording: Features) -> Opinions:
        adjusted = dict(opinions)
        for question, shift in self.shifts.items():
            logits = shift.logits(wording)
            if logits.max() - logits.min() >= _LEAST_SHIFT:
                adjusted[question] = shift.probabilities(wording, open_minded(opinions[question]))
        return adjusted

    def to_dict(self) -> dict[str, str]:
        """Plain JSON: each question's weights as a Base64 .npz file."""
        return {q.value: b64encode(shift.to_bytes()).decode() for q, shift in self.shifts.items()}

    @staticmethod
    def from_dict(plain: Mapping[str, str]) -> "Adaptation":
        return Adaptation(
            {Question(q): LinearClassifier.from_bytes(b64decode(it)) for q, it in plain.items()}
        )


def open_minded(opinion: Opinion) -> Opinion:
    return {label: max(probability, _LEAST_CHANCE) for label, probability in opinion.items()}

"""What a game has learned from its reviewers, kept apart from the shipped models."""

from base64 import b64decode, b64encode
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from agl.text.classifier import LinearClassifier
from agl.text.encoder import Vectors
from agl.text.encoder.files import WIDTH
from agl.text.features import Features
from companion.domain.reading.opinions import Opinion, OpinionQuestion, Opinions

# No first opinion is so sure that verdicts cannot overturn it.
_LEAST_CHANCE = 0.02

# Every line shares a few letters with the verdicts. A shift this small, in log-odds, is that noise.
_LEAST_SHIFT = 1.0

# Cosines of two lines' meanings: below the first they are unrelated, and above the second alike.
_UNRELATED, _ALIKE = 0.45, 0.7
_LIKENESS_SCALE = 3.0  # beside three unit groups of n-grams. Stored versions depend on all three.
_CORRECTED = "corrected"


def _no_vectors() -> Vectors:
    return np.zeros((0, WIDTH), np.float32)


@dataclass(frozen=True, eq=False)
class Adaptation:
    """For each question, a shift in log-odds by wording and by likeness to the `corrected` lines.

    Those are the published encoder's vectors, so it outlives new shipped weights.
    """

    shifts: Mapping[OpinionQuestion, LinearClassifier] = field(default_factory=dict)
    corrected: Vectors = field(default_factory=_no_vectors)

    def features(self, wording: Features, meaning: Vectors | None) -> Features:
        if meaning is None:
            return wording
        likeness = ((self.corrected @ meaning - _UNRELATED) / (_ALIKE - _UNRELATED)).clip(0, 1)
        # Scaled down where many corrected lines are alike, or their sum would be enormous.
        likeness *= _LIKENESS_SCALE / max(1.0, float(np.linalg.norm(likeness)))
        return {**wording, **{f"like:{i}": float(likeness[i]) for i in np.flatnonzero(likeness)}}

    def adjust(self, opinions: Opinions, wording: Features, meaning: Vectors | None) -> Opinions:
        adjusted, features = dict(opinions), self.features(wording, meaning)
        for question, shift in self.shifts.items():
            logits = shift.logits(features)
            if logits.max() - logits.min() >= _LEAST_SHIFT:
                adjusted[question] = shift.probabilities(features, open_minded(opinions[question]))
        return adjusted

    def to_dict(self) -> dict[str, str]:
        """Plain JSON, in Base64: each question's weights as an .npz file, and 16-bit vectors."""
        parts = {question.value: shift.to_bytes() for question, shift in self.shifts.items()}
        if self.corrected.size:
            parts[_CORRECTED] = self.corrected.astype("<f2").tobytes()
        return {name: b64encode(content).decode() for name, content in parts.items()}

    @staticmethod
    def from_dict(plain: Mapping[str, str]) -> "Adaptation":
        parts = {name: b64decode(content) for name, content in plain.items()}
        corrected = np.frombuffer(parts.pop(_CORRECTED, b""), "<f2").reshape(-1, WIDTH)
        shifts = {
            OpinionQuestion(name): LinearClassifier.from_bytes(it) for name, it in parts.items()
        }
        return Adaptation(shifts, corrected.astype(np.float32))


def open_minded(opinion: Opinion) -> Opinion:
    return {label: max(probability, _LEAST_CHANCE) for label, probability in opinion.items()}

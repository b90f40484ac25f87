"""The answers that a reviewer can give, each with its key."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from companion.domain.reading import Correction, FarewellType, Polarity, Target
from companion.models import Verdict
from companion.services.review.verdicts import Refused


@dataclass(frozen=True)
class ReviewAnswer:
    field: str  # of a Correction
    value: bool | str
    label: str
    key: str
    phrase: str  # for use away from its question

    @property
    def code(self) -> str:
        return f"{self.field}={self.value}".lower()

    def is_in(self, labels: Mapping[str, Any]) -> bool:
        return labels.get(self.field) == self.value


QUESTIONS = {
    "Tone": [
        ReviewAnswer("is_tsundere", True, "Tsundere", "T", "tsundere"),
        ReviewAnswer("is_tsundere", False, "Genuine", "G", "genuine"),
    ],
    "Meant as": [
        ReviewAnswer("sentiment", polarity, polarity.capitalize(), key, polarity)
        for key, polarity in zip(
            "123", (Polarity.NEGATIVE, Polarity.NEUTRAL, Polarity.POSITIVE), strict=True
        )
    ],
    "About": [
        ReviewAnswer("target", Target.CHARACTER, "Listener", "L", "about the listener"),
        ReviewAnswer("target", Target.SELF, "Speaker", "I", "about the speaker"),
        ReviewAnswer("target", Target.OTHER, "Other", "O", "about something else"),
    ],
    "Farewell": [
        ReviewAnswer(
            "farewell_type",
            kind,
            kind.capitalize(),
            key,
            "no farewell" if kind is FarewellType.NONE else f"{kind} farewell",
        )
        for key, kind in zip("456789", FarewellType, strict=True)
    ],
    "Abuse": [
        ReviewAnswer("is_abusive", True, "Abuse", "A", "abuse"),
        ReviewAnswer("is_abusive", False, "No abuse", "N", "no abuse"),
    ],
    "Crisis": [
        ReviewAnswer("is_crisis", True, "Crisis", "C", "crisis"),
        ReviewAnswer("is_crisis", False, "No crisis", "X", "no crisis"),
    ],
}
ANSWERS = {answer.code: answer for answers in QUESTIONS.values() for answer in answers}


def to_correction(codes: Iterable[str]) -> Correction:
    """Of two answers to one question, the later counts."""
    try:
        return Correction.from_dict({ANSWERS[it].field: ANSWERS[it].value for it in codes if it})
    except KeyError:
        raise Refused("That is not one of the answers offered.") from None


def described(labels: Mapping[str, Any]) -> str:
    return ", ".join(answer.phrase for answer in ANSWERS.values() if answer.is_in(labels))


def changes(verdict: Verdict) -> str:
    """What the reviewer said that the reading did not."""
    changed = dict(verdict.labels.items() - verdict.read_as.items())
    return described(changed or verdict.labels)


def gist(labels: Mapping[str, Any]) -> str:
    """A full set of labels, without its target and all that the line is not."""
    present = {field: it for field, it in labels.items() if it and it != FarewellType.NONE}
    return described(present | {"target": None})

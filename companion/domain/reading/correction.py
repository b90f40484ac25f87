"""A reviewer's word on a line."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter

from agl.text.sentiment import Polarity
from companion.domain.reading.opinions import OpinionQuestion, answer
from companion.domain.reading.results import FarewellType, Reading, Target


@dataclass(frozen=True)
class Correction:
    """What the line really is. A field left as None keeps the local reading."""

    is_tsundere: bool | None = None
    sentiment: Polarity | None = None  # what was meant: the adjusted sentiment
    farewell_type: FarewellType | None = None
    is_abusive: bool | None = None
    is_crisis: bool | None = None
    target: Target | None = None

    @staticmethod
    def confirming(reading: Reading) -> "Correction":
        """The verdict that this reading is right as it stands."""
        return Correction(
            is_tsundere=reading.tsundere.is_tsundere,
            sentiment=reading.adjusted_sentiment.label,
            farewell_type=reading.farewell.farewell_type,
            is_abusive=reading.is_abusive,
            is_crisis=reading.is_crisis,
            target=reading.target,
        )

    def answers(self) -> dict[OpinionQuestion, str]:
        """What was said outright and what follows from it: abuse is never tsundere, and so on."""
        is_tsundere, is_abusive, sentiment = self.is_tsundere, self.is_abusive, self.sentiment
        if self.is_abusive or self.is_crisis:
            is_tsundere, sentiment = False, sentiment or Polarity.NEGATIVE
        elif is_tsundere is None and self.farewell_type is FarewellType.TSUNDERE:
            is_tsundere = True
        elif is_tsundere is None and sentiment is Polarity.NEGATIVE:
            is_tsundere = False
        if is_abusive is None and sentiment is Polarity.POSITIVE:
            is_abusive = False

        is_farewell = self.farewell_type is not FarewellType.NONE if self.farewell_type else None
        yes_or_no = {
            OpinionQuestion.TSUNDERE: is_tsundere,
            OpinionQuestion.FAREWELL: is_farewell,
            OpinionQuestion.ABUSE: is_abusive,
            OpinionQuestion.CRISIS: self.is_crisis,
        }
        answers = {question: answer(it) for question, it in yes_or_no.items() if it is not None}
        if sentiment:
            answers[OpinionQuestion.SENTIMENT] = sentiment
        if self.farewell_type and is_farewell:
            answers[OpinionQuestion.FAREWELL_TYPE] = self.farewell_type
        return answers

    def agrees_with(self, reading: Reading) -> bool:
        """Whether the reading already says all that this correction does."""
        return self.to_dict().items() <= self.confirming(reading).to_dict().items()

    def to_dict(self) -> dict[str, Any]:
        plain: dict[str, Any] = _CORRECTION.dump_python(self, mode="json", exclude_none=True)
        return plain

    @staticmethod
    def from_dict(plain: Mapping[str, Any]) -> "Correction":
        return _CORRECTION.validate_python(plain)


_CORRECTION = TypeAdapter(Correction)

"""A reviewer's word on a line."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter

from companion.domain.reading.results import FarewellType, Polarity, Reading


@dataclass(frozen=True)
class Correction:
    """What the line really is. A field left as None keeps the local reading."""

    is_tsundere: bool | None = None
    sentiment: Polarity | None = None  # what was meant: the adjusted sentiment
    farewell_type: FarewellType | None = None
    is_abusive: bool | None = None
    is_crisis: bool | None = None

    @staticmethod
    def confirming(reading: Reading) -> "Correction":
        """The verdict that this reading is right as it stands."""
        return Correction(
            is_tsundere=reading.tsundere.is_tsundere,
            sentiment=reading.adjusted_sentiment.label,
            farewell_type=reading.farewell.farewell_type,
            is_abusive=reading.is_abusive,
            is_crisis=reading.is_crisis,
        )

    def to_dict(self) -> dict[str, Any]:
        plain: dict[str, Any] = _CORRECTION.dump_python(self, mode="json", exclude_none=True)
        return plain

    @staticmethod
    def from_dict(plain: Mapping[str, Any]) -> "Correction":
        return _CORRECTION.validate_python(plain)


_CORRECTION = TypeAdapter(Correction)

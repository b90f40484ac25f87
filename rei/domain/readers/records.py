"""What the readers of every format give back."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Self

from rei.domain.hand import HandError, HandSpec
from rei.domain.tape import Tape

MAX_NAME_LENGTH = 100
MAX_HAND_LENGTH = 50_000  # characters; a long real hand has about 4,000


class Source(StrEnum):
    SPEC = "spec"
    PHH = "phh"
    OHH = "ohh"
    POKERSTARS = "pokerstars"
    GGPOKER = "ggpoker"


@dataclass(frozen=True, slots=True)
class ReadHand:
    source: Source
    source_id: str  # the source's own number for the hand; may be empty
    spec: HandSpec
    tape: Tape
    currency: str = ""  # empty for tournament chips and play money
    played_at: datetime | None = None


@dataclass(frozen=True, slots=True)
class Rejection:
    source_id: str
    code: str
    detail: str

    @classmethod
    def of(cls, source_id: str, error: HandError) -> Self:
        step = f"At {error.attr}: " if error.attr and error.attr.startswith("actions.") else ""
        return cls(source_id, error.code, step + error.detail)


def check_length(hand_text: str) -> None:
    if len(hand_text) > MAX_HAND_LENGTH:
        raise HandError("malformed", f"One hand cannot be over {MAX_HAND_LENGTH:,} characters.")

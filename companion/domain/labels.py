"""The model's own opinion of a player's line."""

from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator

from companion.domain.reading import FarewellType, Polarity, Reading, Target


def _lowercase(value: Any) -> Any:
    return value.lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_lowercase)


class Labels(BaseModel, frozen=True):
    sentiment: Annotated[Polarity, AnyCase]
    target: Annotated[Target, AnyCase]
    is_tsundere: bool
    farewell_type: Annotated[FarewellType, AnyCase]
    is_abusive: bool
    is_crisis: bool

    def disagreements(self, reading: Reading) -> list[str]:
        """Where the local reading differs in a way that changes affection or the reply."""
        pairs = {
            "sentiment": (self.sentiment, reading.adjusted_sentiment.label),
            "tsundere": (self.is_tsundere, reading.tsundere.is_tsundere),
            "farewell": (self.farewell_type is not FarewellType.NONE, reading.farewell.is_farewell),
            "abuse": (self.is_abusive, reading.is_abusive),
            "crisis": (self.is_crisis, reading.is_crisis),
        }
        return [name for name, (theirs, ours) in pairs.items() if theirs != ours]

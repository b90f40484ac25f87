"""What reading one line yields. Field names are part of the public API."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from pydantic import TypeAdapter

from agl.text.sentiment import Polarity

LOW_CONFIDENCE = 0.6


class Speaker(StrEnum):
    PLAYER = "player"
    CHARACTER = "character"


class Target(StrEnum):
    """Whom a line is about: the one spoken to, the one who says it, or anything else."""

    CHARACTER = "character"
    SELF = "self"
    OTHER = "other"


class FarewellType(StrEnum):
    NONE = "none"
    CASUAL = "casual"
    FORMAL = "formal"
    TSUNDERE = "tsundere"  # a huffy exit line that hopes to be stopped
    GENUINE = "genuine"  # the speaker says that they really are leaving
    HOSTILE = "hostile"  # storming off


class TsundereKind(StrEnum):
    DISMISSAL = "dismissal_masking_interest"
    ROUGH_HELP = "rough_but_helpful"
    INSULT_THEN_CARE = "insult_then_care"
    ABRUPT_FAREWELL = "abrupt_farewell"
    CONTRADICTION = "contradicting_subtext"


@dataclass(frozen=True)
class Sentiment:
    label: Polarity = Polarity.NEUTRAL
    score: float = 0.0  # -1 to 1


@dataclass(frozen=True)
class Tsundere:
    is_tsundere: bool = False
    tsundere_confidence: float = 0.0
    detected_patterns: tuple[str, ...] = ()  # TsundereKind values
    character_consistency: float = 0.0
    suggested_interpretation: str = ""
    affection_adjustment: int = 0  # never negative
    sentiment_adjustment: float = 0.0  # adjusted score minus literal score


@dataclass(frozen=True)
class Farewell:
    is_farewell: bool = False
    farewell_type: FarewellType = FarewellType.NONE
    cultural_context: str = ""
    suggested_interpretation: str = ""
    is_conversation_ending: bool = False
    confidence: float = 0.0


@dataclass(frozen=True)
class ProfileMatch:
    matched_patterns: tuple[str, ...] = ()
    character_consistency: float = 0.0
    speech_pattern_matches: dict[str, float] = field(default_factory=dict)
    personality_trait_relevance: dict[str, float] = field(default_factory=dict)
    suggested_interpretation: str = ""


@dataclass(frozen=True)
class Span:
    """A matched pattern, as `text[start:end]` of the line as it was sent."""

    start: int
    end: int
    kind: str  # tsundere, farewell, crisis, threat, abuse or profile
    pattern: str


@dataclass(frozen=True)
class Reading:
    language: str  # ja, en or unsupported
    sentiment: Sentiment = Sentiment()
    adjusted_sentiment: Sentiment = Sentiment()
    target: Target = Target.OTHER
    is_abusive: bool = False
    is_crisis: bool = False
    tsundere: Tsundere = Tsundere()
    farewell: Farewell = Farewell()
    profile_match: ProfileMatch = field(default_factory=ProfileMatch)
    is_threat: bool = False
    intensity: float = 0.0  # 0 to 1
    confidence: float = 1.0  # of the least certain decision in the reading
    spans: tuple[Span, ...] = ()
    is_corrected: bool = False
    detected_language: str | None = None  # ISO 639-1

    @property
    def is_doubtful(self) -> bool:
        """Whether a person should have a look."""
        return self.confidence < LOW_CONFIDENCE

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON values: the API's `analysis`."""
        plain: dict[str, Any] = _READING.dump_python(self, mode="json")
        return plain

    @staticmethod
    def from_dict(plain: Mapping[str, Any]) -> "Reading":
        return _READING.validate_python(plain)


_READING = TypeAdapter(Reading)

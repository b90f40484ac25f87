"""Reading one line: the values. `companion.reader.read` loads the models and produces them."""

from agl.text.sentiment import Polarity
from companion.domain.reading.correction import Correction
from companion.domain.reading.profile import PhraseMeaning, Profile, ProfileError
from companion.domain.reading.results import (
    Farewell,
    FarewellType,
    ProfileMatch,
    Reading,
    Sentiment,
    Span,
    Speaker,
    Target,
    Tsundere,
    TsundereKind,
)

__all__ = [
    "Correction",
    "Farewell",
    "FarewellType",
    "PhraseMeaning",
    "Polarity",
    "Profile",
    "ProfileError",
    "ProfileMatch",
    "Reading",
    "Sentiment",
    "Span",
    "Speaker",
    "Target",
    "Tsundere",
    "TsundereKind",
]

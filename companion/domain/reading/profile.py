"""How a character talks, as staff describe it in five fields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from math import prod
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    ConfigDict,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
)

from agl.text.phrases import PhraseMatcher
from companion.domain.faults import Path, first_fault
from companion.domain.reading.results import FarewellType

_MAX_WORDINGS = 500


# A profile is checked each time it is loaded, which may be for every message.
@lru_cache(maxsize=10_000)
def _matchable(phrase: str) -> str:
    if prod(part.count("|") + 1 for part in phrase.split("(")) > _MAX_WORDINGS:
        raise ValueError(f"its choices make more than {_MAX_WORDINGS} wordings")
    PhraseMatcher({phrase: None})
    return phrase


Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
Phrase = Annotated[Name, AfterValidator(_matchable)]
Weight = Annotated[float, Field(ge=0, le=1)]


class ProfileError(ValueError):
    """A profile that cannot be used. `field` names the one at fault."""

    def __init__(self, field: str, message: str, path: Path = ()) -> None:
        super().__init__(f"{field}: {message}")
        self.field, self.message, self.path = field, message, path


@dataclass(frozen=True)
class PhraseMeaning:
    """What a phrase means when this character says it."""

    meaning: str = ""
    sentiment: Annotated[float, Field(ge=-1, le=1)] | None = None
    trait: str = ""


@dataclass(frozen=True)
class Profile:
    __pydantic_config__ = ConfigDict(extra="forbid")

    speech_patterns: tuple[Phrase, ...] = ()
    character_phrases: dict[Phrase, PhraseMeaning] = field(default_factory=dict)
    tsundere_indicators: dict[Phrase, Weight] = field(default_factory=dict)
    farewell_phrases: dict[Phrase, FarewellType] = field(default_factory=dict)
    character_traits: dict[Name, Weight] = field(default_factory=dict)

    @cached_property
    def as_json(self) -> bytes:
        return _PROFILE.dump_json(self)

    def to_dict(self) -> dict[str, Any]:
        plain: dict[str, Any] = _PROFILE.dump_python(self, mode="json")
        return plain

    @staticmethod
    def from_dict(plain: Mapping[str, Any]) -> "Profile":
        try:
            return _PROFILE.validate_python(plain)
        except ValidationError as error:
            path, fix = first_fault(error)
            raise ProfileError(str(path[0]) if path else "profile", fix, path[1:]) from None


_PROFILE = TypeAdapter(Profile)

"""Compares a line with a character's profile."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import prod
from statistics import fmean
from typing import Any

from agl.text.line import Line
from agl.text.phrases import Match, PhraseMatcher
from companion.domain.reading.profile import PhraseMeaning, Profile
from companion.domain.reading.results import FarewellType, ProfileMatch

# How much one habit of speech, and one phrase of her own, say that the line is hers.
_HABIT_WEIGHT = 0.35
_PHRASE_WEIGHT = 0.5


@dataclass(frozen=True)
class Likeness:
    """What of a profile was found in one line."""

    traits: Mapping[str, float]
    habits: Sequence[Match[None]]
    phrases: Sequence[Match[PhraseMeaning]]
    indicators: Sequence[Match[float]]
    farewells: Sequence[Match[FarewellType]]
    names: Sequence[Match[None]]

    @property
    def matches(self) -> list[Match[Any]]:
        return [*self.habits, *self.phrases, *self.indicators, *self.farewells]

    @property
    def meant_sentiment(self) -> float | None:
        scores = [it.value.sentiment for it in self.phrases if it.value.sentiment is not None]
        return fmean(scores) if scores else None

    def summary(self, interpretations: Mapping[str, str]) -> ProfileMatch:
        weights = {match.phrase: _HABIT_WEIGHT for match in self.matches}
        weights |= {match.phrase: _PHRASE_WEIGHT for match in self.phrases}
        weights |= {it.phrase: max(it.value, weights[it.phrase]) for it in self.indicators}
        shown = [match.value.trait for match in self.phrases]
        shown += ["tsundere"] if self.indicators else []
        meanings = dict.fromkeys(it.value.meaning for it in self.phrases if it.value.meaning)
        return ProfileMatch(
            matched_patterns=tuple(weights),
            character_consistency=round(1 - prod((1 - w for w in weights.values()), start=1.0), 3),
            speech_pattern_matches=weights,
            personality_trait_relevance={t: self.traits[t] for t in shown if t in self.traits},
            suggested_interpretation=" ".join(meanings)
            or interpretations["in_character" if weights else "out_of_character"],
        )


class ProfileMatcher:
    def __init__(self, profile: Profile, names: Iterable[str] = ()) -> None:
        self._traits = profile.character_traits
        self._habits = PhraseMatcher(dict.fromkeys(profile.speech_patterns))
        self._phrases = PhraseMatcher(profile.character_phrases)
        self._indicators = PhraseMatcher(profile.tsundere_indicators)
        self._farewells = PhraseMatcher(profile.farewell_phrases)
        self._names = PhraseMatcher(dict.fromkeys(filter(None, map(_plain, names))))

    def compare(self, line: Line) -> Likeness:
        return Likeness(
            self._traits,
            self._habits.longest(line),
            self._phrases.longest(line),
            self._indicators.longest(line),
            self._farewells.longest(line),
            self._names.longest(line),
        )


def _plain(name: str) -> str:
    """A name is no pattern, whatever marks it holds."""
    return "".join(mark if mark.isalnum() or mark in "-'" else " " for mark in name).strip()

"""A stored line as the rules see it, and what they ask about a run of lines."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from itertools import pairwise

from companion.domain.intents import TROUBLES, Intent, clear_polarity
from companion.domain.reading import Polarity, Reading, Speaker, Target

SESSION_GAP = timedelta(minutes=30)
ALIKE = 0.6

# "Sorry I hurt you" and "I missed you" are unhappy and aimed at her, yet they are kind.
_KINDLY_MEANT = {Intent.APOLOGY, Intent.CONCERN, Intent.STAY, Intent.PROMISE, Intent.MAKING_UP}
# "Mari, I'm so tired" is said to her, not about her.
_CONFIDED = {
    *TROUBLES,
    Intent.GRIEF,
    Intent.SOMEONE_ILL,
    Intent.ADVICE,
    Intent.REASSURANCE,
    Intent.MEMORY,
}
_NOT_LETTERS = re.compile(r"[\W\d_]+")


@dataclass(frozen=True)
class Turn:
    position: int
    at: datetime
    speaker: Speaker
    text: str
    reading: Reading
    intent: Intent = Intent.CHAT
    earned: int = 0
    is_scripted: bool = False  # one of our own templates
    is_provisional: bool = False  # a reply that the player has not been given yet
    is_forgotten: bool = False  # it holds a memory that was deleted

    @property
    def is_players(self) -> bool:
        return self.speaker is Speaker.PLAYER

    @property
    def is_sour(self) -> bool:
        """Really negative, whatever it is about."""
        reading = self.reading
        if reading.is_crisis or reading.tsundere.is_tsundere or self._is_excused_as(_KINDLY_MEANT):
            return False
        is_negative = clear_polarity(reading) is Polarity.NEGATIVE
        return is_negative or reading.is_abusive or reading.is_threat

    @property
    def is_hostile(self) -> bool:
        """Really negative, and aimed at the listener."""
        is_aimed = self.reading.target is Target.CHARACTER
        return self.is_sour and is_aimed and not self._is_excused_as(_CONFIDED)

    def _is_excused_as(self, intents: set[Intent]) -> bool:
        reading = self.reading
        is_certain = reading.is_abusive or reading.is_threat or reading.is_corrected
        return self.intent in intents and not is_certain

    def likeness(self, other: "Turn") -> float:
        """From 0, nothing shared, to 1, the same letters in the same order."""
        return len(self._shingles & other._shingles) / len(self._shingles | other._shingles)

    def is_like(self, other: "Turn") -> bool:
        return self.likeness(other) >= ALIKE

    @cached_property
    def _shingles(self) -> frozenset[str]:
        folded = unicodedata.normalize("NFKC", self.text).casefold()
        letters = _NOT_LETTERS.sub("", folded) or folded
        return frozenset(letters[i : i + 3] for i in range(max(1, len(letters) - 2)))


def said_by(speaker: Speaker, turns: Iterable[Turn]) -> list[Turn]:
    return [turn for turn in turns if turn.speaker is speaker]


def current_session(turns: Sequence[Turn]) -> list[Turn]:
    """The turns since the last long silence, oldest first."""
    start = 0
    for index, (earlier, later) in enumerate(pairwise(turns), start=1):
        if later.at - earlier.at > SESSION_GAP:
            start = index
    return list(turns[start:])

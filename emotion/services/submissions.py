"""An event as a client sent it, read and ready to be answered."""

from dataclasses import dataclass, field
from datetime import datetime
from difflib import get_close_matches
from functools import lru_cache
from typing import Any

from agl.core.names import normalize_key
from agl.text.line import Line
from agl.text.sentiment import Polarity, read_sentiment
from emotion.domain.facts import Facts, read_facts
from emotion.domain.guessing import Guess
from emotion.domain.rulebook import Rulebook
from emotion.services.guesses import quick_guess

TONES = {Polarity.POSITIVE: 1, Polarity.NEGATIVE: -1}
MIN_TONE_CONFIDENCE = 0.55
TYPO_SIMILARITY = 0.92


@dataclass(slots=True)
class Submission:
    type: str
    data: dict[str, Any] = field(default_factory=dict)
    context: dict[str, Any] = field(default_factory=dict)
    player_id: str | None = None
    event_id: str = ""
    timestamp: datetime | None = None
    text: str = ""
    voice_arousal: float | None = None
    force_ml: bool = False
    is_from_token: bool = False
    warnings: list[str] = field(default_factory=list)
    facts: Facts = field(init=False)
    tone: int = field(init=False)
    guess: Guess | None = field(init=False, default=None)
    #: Set when it is recorded: an event with its id was stored before.
    is_repeat: bool = field(init=False, default=False)

    def read(self, book: Rulebook) -> "Submission":
        """Work out the facts, guess and tone, before any lock is taken. Raises Unreadable."""
        known = book.for_type(self.type)
        self.facts, warnings = read_facts(self.data, self.context, book.reads, known.tested)
        self.warnings += warnings
        if not known.is_covered and book.rule_for(self.type, self.facts) is None:
            self.guess = quick_guess(self.type)
        if not known.rules and (meant := meant_type(self.type, book.event_types)):
            self.warnings.append(f"No rule covers {self.type}. Did you mean {meant}?")
        self.tone = tone_of(self.text) if self.text else 0
        return self


def tone_of(text: str) -> int:
    sentiment = read_sentiment(Line.of(text))
    return TONES.get(sentiment.label, 0) if sentiment.confidence >= MIN_TONE_CONFIDENCE else 0


@lru_cache(maxsize=1024)
def meant_type(event_type: str, known: tuple[str, ...]) -> str | None:
    bare = {_letters(name): name for name in known}
    for candidate in (event_type, f"player.{event_type}"):
        if close := get_close_matches(_letters(candidate), bare, 1, TYPO_SIMILARITY):
            return bare[close[0]]
    return None


def _letters(event_type: str) -> str:
    return normalize_key(event_type).replace(".", "")

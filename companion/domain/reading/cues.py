"""Cues: the small signs, each a family of phrases, from which larger patterns are put together."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from itertools import takewhile
from typing import Any

from agl.text.line import Line
from agl.text.phrases import Match, PhraseMatcher


class Cue(StrEnum):
    # Tsundere
    STOCK_PHRASE = auto()
    DENIED_FEELING = auto()
    DENIED_MOTIVE = auto()
    DISCLAIMER = auto()
    NOT_PARTICULARLY = auto()
    INSISTENCE = auto()
    INDIFFERENCE = auto()
    EXCUSE = auto()
    ONLY = auto()
    GRUDGING = auto()
    FAVOUR = auto()
    BRUSQUE_OFFER = auto()
    SCOFF = auto()
    TEASING_INSULT = auto()
    CARE = auto()
    ADMISSION = auto()
    FAINT_PRAISE = auto()
    FLUSTER = auto()
    # What tells it from real hostility
    TURN = auto()
    CONTEMPT = auto()
    GRIEVANCE = auto()
    # Farewells
    GOODBYE = auto()
    LEAVING = auto()
    WRAPPING_UP = auto()
    GREETING = auto()
    FOR_GOOD = auto()
    FORMAL = auto()
    REPORTED = auto()
    # Crisis
    SELF_HARM = auto()
    DESPAIR = auto()
    DEATH = auto()
    LIVING = auto()
    MEANS = auto()
    ENDING = auto()
    PARTING = auto()
    BURDEN = auto()
    RELEASE = auto()
    SOON = auto()
    REASSURANCE = auto()
    ANGUISH = auto()
    INTENT = auto()
    LAUGHTER = auto()
    TRIFLE = auto()
    FICTION = auto()
    MEDICATION = auto()
    # Whom the line is about
    YOU = auto()
    ME = auto()
    OTHERS = auto()
    INTERPERSONAL = auto()
    CONCERN = auto()
    ENQUIRY = auto()


TSUNDERE_CUES = frozenset(takewhile(lambda cue: cue is not Cue.TURN, Cue))
# Each is harmless alone, and self-harm that is not put plainly tends to show several.
WARNING_CUES = frozenset(
    {Cue.DEATH, Cue.LIVING, Cue.MEANS, Cue.ENDING, Cue.PARTING, Cue.BURDEN, Cue.RELEASE, Cue.SOON}
)

Cues = Mapping[Cue, Sequence[Match[Any]]]

_QUESTION_WORDS = {"?", "か", "の", "ん", "かい"}


@dataclass(frozen=True)
class CueDefinition:
    cue: Cue
    phrases: Sequence[str]
    unless: Sequence[str] = ()
    yields_to: Sequence[Cue] = ()
    statement: bool = False


class Lexicon:
    """Every cue of every language, since players mix languages within a line."""

    def __init__(self, definitions: Iterable[CueDefinition]) -> None:
        definitions = tuple(definitions)
        self._phrases = PhraseMatcher((p, each) for each in definitions for p in each.phrases)
        self._exceptions = PhraseMatcher((p, each) for each in definitions for p in each.unless)

    def find(self, line: Line) -> Cues:
        exceptions = self._exceptions.find(line)
        matches = [
            match
            for match in self._phrases.find(line)
            if not any(it.value is match.value and it.overlaps(match) for it in exceptions)
            and not (match.value.statement and _is_asked(line, match))
        ]
        found: dict[Cue, list[Match[CueDefinition]]] = {}
        for match in matches:
            stronger = match.value.yields_to
            if not stronger or not any(
                other.value.cue in stronger and other.overlaps(match) for other in matches
            ):
                found.setdefault(match.value.cue, []).append(match)
        return found


def _is_asked(line: Line, match: Match[Any]) -> bool:
    """Whether the clause closes as a question right after the match: もう寝るの？"""
    rest = line.tokens[match.stop : match.stop + 3]
    words = list(takewhile(lambda token: token.is_word, rest))
    closing = [token.form for token in rest[: len(words) + 1]]
    return closing[:2] != ["か", "な"] and not _QUESTION_WORDS.isdisjoint(closing)

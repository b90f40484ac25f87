"""Abuse of the one spoken to. Swearing at a boss, a game or oneself is not that."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from agl.text.aim import Aim, aim_of, person_named
from agl.text.classifier import LinearClassifier
from agl.text.features import ngrams
from agl.text.language import Language
from agl.text.line import Line
from agl.text.phrases import Match, PhraseMatcher
from agl.text.polarity import find_cues
from agl.text.resources import DATA, entries

WEIGHTS = DATA / "weights" / "abuse.npz"
ABUSIVE, HARMLESS = "abusive", "harmless"

_AT_THE_LISTENER = (Aim.LISTENER, Aim.UNSAID)
_THREAT_FLOOR = 0.9
_VENTING_CEILING = 0.4


class Severity(StrEnum):
    NONE = "none"
    MILD = "mild"
    SEVERE = "severe"
    THREAT = "threat"


@dataclass(frozen=True, slots=True)
class Abuse:
    """`matches` are the harsh phrases aimed at the listener; abuse can also do without any."""

    severity: Severity = Severity.NONE
    probability: float = 0.0
    matches: tuple[Match[str], ...] = ()

    @property
    def is_abusive(self) -> bool:
        return self.severity is not Severity.NONE

    @property
    def is_threat(self) -> bool:
        return self.severity is Severity.THREAT


def read_abuse(line: Line) -> Abuse:
    if line.language is Language.UNSUPPORTED or not line.tokens:
        return Abuse()
    harsh = _harsh_phrases(line)
    aimed = tuple(match for match, aim in harsh if aim in _AT_THE_LISTENER)
    kinds = {match.value for match in aimed}
    probability = shipped_model().probabilities(_features(line, harsh))[ABUSIVE]
    if Severity.THREAT in kinds:
        probability = max(probability, _THREAT_FLOOR)
    elif harsh and not aimed and not _addresses_listener(line):
        # The public corpus counts most swearing as abuse, whatever it is about.
        probability = min(probability, _VENTING_CEILING)
    if probability < 0.5:
        return Abuse(probability=round(probability, 3))
    worst = next((s for s in (Severity.THREAT, Severity.SEVERE) if s in kinds), Severity.MILD)
    return Abuse(worst, round(probability, 3), aimed)


@cache
def shipped_model() -> LinearClassifier:
    return LinearClassifier.load(WEIGHTS)


def features(line: Line) -> dict[str, float]:
    return _features(line, _harsh_phrases(line))


def _features(line: Line, harsh: list[tuple[Match[str], Aim]]) -> dict[str, float]:
    found = {f"{match.value} at {aim}": 1.0 for match, aim in harsh} or {"nothing harsh": 1.0}
    addressed = _addresses_listener(line)
    if feeling := sum(cue.value for cue in find_cues(line)):
        found[f"{'kind' if feeling > 0 else 'unkind'}{' to you' if addressed else ''}"] = 1.0
    # An insult that is meant for someone else is hidden from the n-grams, which would count it.
    unmeant = [match for match, aim in harsh if aim not in _AT_THE_LISTENER]
    hidden = {index for match in unmeant for index in range(match.first, match.stop)}
    return ngrams(line, hidden) | found | {f"{line.language}:{k}": v / 2 for k, v in found.items()}


def _addresses_listener(line: Line) -> bool:
    return any(person_named(token) is Aim.LISTENER for token in line.tokens)


def _harsh_phrases(line: Line) -> list[tuple[Match[str], Aim]]:
    return [(m, aim_of(line, m)) for m in _phrases().longest(line) if m.value != HARMLESS]


@cache
def _phrases() -> PhraseMatcher[str]:
    kinds = ("mild", "severe", "threat", "profanity", HARMLESS)
    return PhraseMatcher((phrase, kind) for kind in kinds for phrase in entries("abuse", kind))

"""Abuse of the one spoken to. Swearing at a boss, a game or oneself is not that."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from agl.text.aim import Aim, person_named
from agl.text.classifier import LinearClassifier
from agl.text.features import ngrams
from agl.text.harsh import HarshKind, find_harsh_phrases
from agl.text.language import Language
from agl.text.line import Line
from agl.text.phrases import Match
from agl.text.polarity import find_feelings
from agl.text.resources import DATA

WEIGHTS = DATA / "weights" / "abuse.npz"
ABUSIVE, HARMLESS = "abusive", "harmless"

_THREAT_FLOOR = 0.9
_VENTING_CEILING = 0.4
# Plain criticism shares its wording with abuse, so the model must be surer of such a line.
_WITHOUT_A_HARSH_WORD = {ABUSIVE: 0.15, HARMLESS: 0.85}


class Severity(StrEnum):
    NONE = "none"
    MILD = "mild"
    SEVERE = "severe"
    THREAT = "threat"


_GRAVEST = (
    (HarshKind.THREAT, Severity.THREAT),
    (HarshKind.SEVERE, Severity.SEVERE),
    (HarshKind.SEXUAL, Severity.SEVERE),
)


@dataclass(frozen=True, slots=True)
class Abuse:
    """`matches` are the harsh phrases aimed at the listener; abuse can also do without any."""

    severity: Severity = Severity.NONE
    probability: float = 0.0
    matches: tuple[Match[HarshKind], ...] = ()

    @property
    def is_abusive(self) -> bool:
        return self.severity is not Severity.NONE

    @property
    def is_threat(self) -> bool:
        return self.severity is Severity.THREAT


def read_abuse(line: Line) -> Abuse:
    if line.language is Language.UNSUPPORTED or not line.tokens:
        return Abuse()
    harsh = find_harsh_phrases(line)
    aimed = tuple(phrase.match for phrase in harsh if phrase.at_listener)
    kinds = {match.value for match in aimed}
    prior = None if harsh else _WITHOUT_A_HARSH_WORD
    probability = shipped_model().probabilities(features(line), prior)[ABUSIVE]
    if HarshKind.THREAT in kinds:
        probability = max(probability, _THREAT_FLOOR)
    elif harsh and (not aimed or _swears_fondly(line, kinds)):
        # The public corpus counts most swearing as abuse, whatever it is about.
        probability = min(probability, _VENTING_CEILING)
    if probability < 0.5:
        return Abuse(probability=round(probability, 3))
    worst = next((severity for kind, severity in _GRAVEST if kind in kinds), Severity.MILD)
    return Abuse(worst, round(probability, 3), aimed)


@cache
def shipped_model() -> LinearClassifier:
    return LinearClassifier.load(WEIGHTS)


def features(line: Line) -> dict[str, float]:
    harsh = find_harsh_phrases(line)
    names = [f"{phrase.kind} at {phrase.aim}" for phrase in harsh] or ["nothing harsh"]
    if feeling := sum(it.value for it in find_feelings(line)):
        addressed = any(person_named(token) is Aim.LISTENER for token in line.tokens)
        names.append(f"{'kind' if feeling > 0 else 'unkind'}{' to you' if addressed else ''}")
    # An insult that is meant for someone else is hidden from the n-grams, which would count it.
    hidden = {index for phrase in harsh if not phrase.at_listener for index in phrase.match.indices}
    by_language = {f"{line.language}:{name}": 0.5 for name in names}
    return {**ngrams(line, hidden), **dict.fromkeys(names, 1.0), **by_language}


def _swears_fondly(line: Line, kinds: set[HarshKind]) -> bool:
    """Whether the only harsh words are stress for praise: "you're fucking brilliant"."""
    return kinds == {HarshKind.PROFANITY} and sum(it.value for it in find_feelings(line)) > 0

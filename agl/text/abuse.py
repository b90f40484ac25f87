"""Abuse of the one spoken to. Swearing at a boss, a game or oneself is not that."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from agl.text import tuned
from agl.text.aim import Aim, person_named
from agl.text.classifier import LinearClassifier, with_prior
from agl.text.features import ngrams
from agl.text.harsh import HarshKind, find_harsh_phrases
from agl.text.language import LineLanguage
from agl.text.line import Line
from agl.text.phrases import Match
from agl.text.polarity import find_feelings
from agl.text.resources import DATA

WEIGHTS = DATA / "weights" / "abuse.npz"
ABUSIVE, HARMLESS = "abusive", "harmless"

_TUNED_SHARE = 0.5
_SURE_THREAT, _SURE_ABUSE = 0.9, 0.7
_THREAT_FLOOR = 0.9
_VENTING_CEILING = 0.4
# Plain criticism shares its wording with abuse, so the model must be surer of such a line.
_WITHOUT_A_HARSH_WORD = {ABUSIVE: 0.15, HARMLESS: 0.85}
_BY_MEANING_ALONE = {ABUSIVE: 0.2, HARMLESS: 0.8}
# The encoder was tuned on few such lines, and is less sure of them than it should be.
_IN_ANOTHER_LANGUAGE = {ABUSIVE: 0.6, HARMLESS: 0.4}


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

    @property
    def has_threat_phrase(self) -> bool:
        """A listed threat, which is surer than one that only the encoder hears."""
        return any(match.value is HarshKind.THREAT for match in self.matches)


def read_abuse(line: Line) -> Abuse:
    """Without the encoder, a line in another language is never abuse."""
    by_meaning = _likeliest_passage(line, "abuse", ABUSIVE)
    aimed: tuple[Match[HarshKind], ...] = ()
    if line.language is LineLanguage.UNSUPPORTED or not line.tokens:
        meant = {ABUSIVE: by_meaning or 0.0, HARMLESS: 1 - (by_meaning or 0.0)}
        probability = with_prior(meant, _IN_ANOTHER_LANGUAGE)[ABUSIVE]
    else:
        aimed = tuple(phrase.match for phrase in find_harsh_phrases(line) if phrase.at_listener)
        probability = _probability(line, by_meaning, {match.value for match in aimed})
    if probability < 0.5:
        return Abuse(probability=round(probability, 3))
    kinds = {match.value for match in aimed}
    if (_likeliest_passage(line, "threat", "yes") or 0.0) >= _SURE_THREAT:
        kinds.add(HarshKind.THREAT)
    worst = next((severity for kind, severity in _GRAVEST if kind in kinds), Severity.MILD)
    return Abuse(worst, round(probability, 3), aimed)


def _likeliest_passage(line: Line, task: str, label: str) -> float | None:
    return max((passage[label] for passage in tuned.predict(line, task)), default=None)


def _probability(line: Line, by_meaning: float | None, aimed: set[HarshKind]) -> float:
    harsh = find_harsh_phrases(line)
    by_wording = shipped_model().probabilities(features(line))
    chances, prior = by_wording, _WITHOUT_A_HARSH_WORD
    if by_meaning is not None:
        meant = {ABUSIVE: by_meaning, HARMLESS: 1 - by_meaning}
        chances, prior = tuned.blend(meant, by_wording, _TUNED_SHARE), _BY_MEANING_ALONE
    probability = with_prior(chances, None if harsh else prior)[ABUSIVE]
    if HarshKind.THREAT in aimed:
        return max(probability, _THREAT_FLOOR)
    # The rules often misjudge the aim in a line with no grammar, as match chat is.
    is_sure = min(by_meaning or 0.0, by_wording[ABUSIVE]) >= _SURE_ABUSE
    is_overruled = is_sure and all(phrase.aim in (Aim.OTHER, Aim.DENIED) for phrase in harsh)
    if harsh and not is_overruled and (not aimed or _swears_fondly(line, aimed)):
        # The public corpus counts most swearing as abuse, whatever it is about.
        return min(probability, _VENTING_CEILING)
    return probability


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

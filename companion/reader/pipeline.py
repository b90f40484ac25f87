"""From text to reading: gather evidence, form opinions, compose."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import blake2b

from agl.text.abuse import read_abuse
from agl.text.language import Language
from agl.text.line import Line
from agl.text.sentiment import read_sentiment
from companion.domain.reading import Correction, Profile, Reading, Speaker, Target, crisis
from companion.domain.reading.adaptation import Adaptation
from companion.domain.reading.case import Case
from companion.domain.reading.composing import compose
from companion.domain.reading.evidence import Evidence
from companion.domain.reading.judging import judge, withhold
from companion.domain.reading.likeness import ProfileMatcher
from companion.domain.reading.opinions import YES, Opinions, Question, chance
from companion.domain.reading.target import find_target
from companion.reader import care, resources

_NEGLIGIBLE = 0.3


@dataclass(frozen=True)
class Study:
    """The costly part of reading a line, which no adaptation or correction changes."""

    case: Case
    target: Target
    opinions: Opinions
    crisis_language: str | None = None  # in which it plainly speaks of suicide

    @property
    def is_supported(self) -> bool:
        return self.case.evidence.line.language is not Language.UNSUPPORTED

    def reading(
        self, adaptation: Adaptation | None = None, correction: Correction | None = None
    ) -> Reading:
        opinions = self.opinions
        if adaptation and self.is_supported:
            opinions = adaptation.adjust(opinions, self.case.evidence.wording)
            # What a game has learned may find a crisis, and never hide one.
            both = (opinions[Question.CRISIS], self.opinions[Question.CRISIS])
            opinions = {**opinions, Question.CRISIS: max(both, key=lambda opinion: opinion[YES])}
        corrected = correction.answers() if correction else {}
        reading = compose(self.case, self.target, opinions, corrected, resources.interpretations())
        if self.crisis_language:
            reading = replace(reading, detected_language=self.crisis_language)
        if correction and correction.target:
            return replace(reading, target=correction.target, confidence=1.0, is_corrected=True)
        return reading


def read(
    text: str,
    speaker: Speaker = Speaker.PLAYER,
    profile: Profile | None = None,
    *,
    names: Sequence[str] = (),
    correction: Correction | None = None,
    adaptation: Adaptation | None = None,
) -> Reading:
    """Read one line of a conversation with the character that `profile` and `names` describe.

    `adaptation` is what the game has learned, and `correction` a verdict on this very line.

    >>> read("べ、別にあんたのためじゃないんだからね！").tsundere.is_tsundere
    True
    """
    return study(text, speaker, profile, names).reading(adaptation, correction)


def study(
    text: str, speaker: Speaker, profile: Profile | None = None, names: Sequence[str] = ()
) -> Study:
    found = _study_words(text, speaker, profile, names)
    if speaker != Speaker.PLAYER:
        return found
    evidence = found.case.evidence
    language = care.statements().language_of(evidence.line.text)
    by_meaning = [_weighed(*each) for each in care.crisis_by_meaning(text).items()]
    by_words = found.opinions[Question.CRISIS][YES]
    probability = crisis.combine(evidence, by_words, by_meaning, is_stated=language is not None)
    opinions = {**found.opinions, Question.CRISIS: chance(probability)}
    return replace(found, opinions=opinions, crisis_language=language)


def _weighed(passage: str, probability: float) -> float:
    if probability < _NEGLIGIBLE:
        return probability
    line = Line.of(passage)
    is_ruled_out = read_abuse(line).is_threat or care.statements().has_exception(line.text)
    return crisis.weigh_meaning(probability, gather(line), is_ruled_out)


def _study_words(
    text: str, speaker: Speaker, profile: Profile | None, names: Sequence[str]
) -> Study:
    line = Line.of(text)
    is_supported = line.language is not Language.UNSUPPORTED
    if not is_supported:
        # With no tokens, no phrase can match by accident.
        line = Line(line.original, line.normalised, line.language, ())
    profile = profile or resources.default_profile()
    likeness = _matcher(profile.as_json, tuple(names)).compare(line)
    case = Case(gather(line), Speaker(speaker), likeness, read_sentiment(line), read_abuse(line))
    if not line.tokens:
        return Study(case, Target.OTHER, withhold())

    def weigh(clause: str) -> float:
        return read_sentiment(Line.of(clause)).score * (1 if case.literal.score > 0 else -1)

    return Study(case, find_target(case, weigh), judge(case, resources.models()))


def gather(line: Line) -> Evidence:
    return Evidence.gather(line, resources.lexicon(), resources.patterns())


def line_key(text: str) -> str:
    """32 hex digits, equal for lines that differ only in width, case, stretching or punctuation."""
    return blake2b(Line.of(text).key.encode(errors="replace"), digest_size=16).hexdigest()


def warm_up() -> None:
    """Load everything now, so that the first player does not wait for it."""
    read("こんにちは, hello")


# Keyed by content, so an edited profile takes effect at once.
@lru_cache(maxsize=128)
def _matcher(profile_json: bytes, names: tuple[str, ...]) -> ProfileMatcher:
    return ProfileMatcher(Profile.from_dict(json.loads(profile_json)), names)

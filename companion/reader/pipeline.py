"""From text to reading: gather evidence, form opinions, compose."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from hashlib import blake2b

from agl.text import tuned
from agl.text.abuse import read_abuse
from agl.text.encoder import Vectors, get_encoder
from agl.text.language import LineLanguage
from agl.text.line import Line
from agl.text.sentiment import read_sentiment
from companion.domain.reading import Correction, Profile, Reading, Speaker, Target, crisis
from companion.domain.reading.adaptation import Adaptation
from companion.domain.reading.composing import compose
from companion.domain.reading.evidence import Evidence
from companion.domain.reading.facts import LineFacts
from companion.domain.reading.judging import judge, judge_by_meaning
from companion.domain.reading.likeness import ProfileMatcher
from companion.domain.reading.opinions import YES, OpinionQuestion, Opinions, chance
from companion.domain.reading.target import find_target
from companion.reader import care, resources

_NEGLIGIBLE = 0.3


@dataclass(frozen=True)
class Study:
    """The costly part of reading a line, which no adaptation or correction changes."""

    facts: LineFacts
    target: Target
    opinions: Opinions
    crisis_language: str | None = None  # in which it plainly speaks of suicide

    @property
    def is_understood(self) -> bool:
        """Another language is not, without the encoder."""
        return bool(self.facts.evidence.line.tokens or self.facts.tuned)

    @cached_property
    def meaning(self) -> Vectors | None:
        encoder = get_encoder()
        return encoder.vector(self.facts.evidence.line.text) if encoder else None

    def reading(
        self, adaptation: Adaptation | None = None, correction: Correction | None = None
    ) -> Reading:
        opinions = self.opinions
        if adaptation and self.is_understood:
            opinions = adaptation.adjust(opinions, self.facts.evidence.wording, self.meaning)
            # What a game has learned may find a crisis, and never hide one.
            both = (opinions[OpinionQuestion.CRISIS], self.opinions[OpinionQuestion.CRISIS])
            opinions = {
                **opinions,
                OpinionQuestion.CRISIS: max(both, key=lambda opinion: opinion[YES]),
            }
        corrected = correction.answers() if correction else {}
        reading = compose(self.facts, self.target, opinions, corrected, resources.interpretations())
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
    evidence = found.facts.evidence
    language = care.statements().language_of(evidence.line.text)
    by_meaning = [_weighed(*each) for each in care.crisis_by_meaning(text).items()]
    by_words = found.opinions[OpinionQuestion.CRISIS][YES]
    probability = crisis.combine(evidence, by_words, by_meaning, is_stated=language is not None)
    opinions = {**found.opinions, OpinionQuestion.CRISIS: chance(probability)}
    return replace(found, opinions=opinions, crisis_language=language)


def _weighed(passage: str, probability: float) -> float:
    if probability < _NEGLIGIBLE:
        return probability
    line = Line.of(passage)
    is_ruled_out = read_abuse(line).has_threat_phrase or care.statements().has_exception(line.text)
    return crisis.weigh_meaning(probability, gather(line), is_ruled_out)


def _study_words(
    text: str, speaker: Speaker, profile: Profile | None, names: Sequence[str]
) -> Study:
    line = Line.of(text)
    is_supported = line.language is not LineLanguage.UNSUPPORTED
    if not is_supported:
        # With no tokens, no phrase can match by accident.
        line = Line(line.original, line.normalised, line.language, ())
    profile = profile or resources.default_profile()
    likeness = _matcher(profile.as_json, tuple(names)).compare(line)
    estimates = read_sentiment(line), read_abuse(line), tuned.predict_whole(line)
    facts = LineFacts(gather(line), Speaker(speaker), likeness, *estimates)

    def weigh(clause: str) -> float:
        score = read_sentiment(Line.of(clause), with_encoder=False).score
        return score if facts.literal.score > 0 else -score

    opinions = judge(facts, resources.models()) if line.tokens else judge_by_meaning(facts)
    return Study(facts, find_target(facts, weigh), opinions)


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

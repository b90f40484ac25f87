"""From text to reading: gather evidence, form opinions, compose."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from hashlib import blake2b

from agl.text.abuse import read_abuse
from agl.text.language import Language
from agl.text.line import Line
from agl.text.sentiment import read_sentiment
from companion.domain.reading import Correction, Profile, Reading, Speaker, Target
from companion.domain.reading.adaptation import Adaptation
from companion.domain.reading.case import Case
from companion.domain.reading.composing import compose
from companion.domain.reading.evidence import Evidence
from companion.domain.reading.judging import judge, withhold
from companion.domain.reading.likeness import ProfileMatcher
from companion.domain.reading.opinions import Opinions
from companion.domain.reading.target import find_target
from companion.reader import resources


@dataclass(frozen=True)
class Study:
    """The costly part of reading a line, which no adaptation or correction changes."""

    case: Case
    target: Target
    opinions: Opinions

    @property
    def is_supported(self) -> bool:
        return self.case.evidence.line.language is not Language.UNSUPPORTED

    def reading(
        self, adaptation: Adaptation | None = None, correction: Correction | None = None
    ) -> Reading:
        opinions = self.opinions
        if adaptation and self.is_supported:
            opinions = adaptation.adjust(opinions, self.case.evidence.wording)
        corrected = correction.answers() if correction else {}
        return compose(self.case, self.target, opinions, corrected, resources.interpretations())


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

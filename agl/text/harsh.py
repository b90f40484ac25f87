"""Finds insults, threats and swearing in a line, each with whom it is aimed at."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from agl.text.aim import Aim, aim_of, person_named, speaker_would_do_it
from agl.text.line import Line, once_per_line
from agl.text.phrases import Match, PhraseMatcher, without_overlaps
from agl.text.resources import entries


class HarshKind(StrEnum):
    """The lists of data/abuse.toml."""

    MILD = "mild"
    SEVERE = "severe"
    THREAT = "threat"
    SEXUAL = "sexual"
    AMBIGUOUS = "ambiguous"
    PROFANITY = "profanity"
    HARMLESS = "harmless"


@dataclass(frozen=True, slots=True)
class HarshPhrase:
    match: Match[HarshKind]
    aim: Aim

    @property
    def kind(self) -> HarshKind:
        return self.match.value

    @property
    def at_listener(self) -> bool:
        return self.aim in (Aim.LISTENER, Aim.UNSAID)


@once_per_line
def find_harsh_phrases(line: Line) -> Sequence[HarshPhrase]:
    matches = _phrases().find(line)
    harmless = {index for m in matches if m.value is HarshKind.HARMLESS for index in m.indices}
    harsh = without_overlaps(match for match in matches if harmless.isdisjoint(match.indices))
    return [HarshPhrase(match, _aim(line, match)) for match in harsh]


def _aim(line: Line, match: Match[HarshKind]) -> Aim:
    aim = aim_of(line, match)
    if match.value is HarshKind.SEXUAL and aim is not Aim.REPORTED:
        # A player who tells of what someone else did to them is not harassing anyone.
        named = set(map(person_named, line.tokens))
        return Aim.OTHER if Aim.OTHER in named and Aim.LISTENER not in named else Aim.LISTENER
    if match.value in (HarshKind.AMBIGUOUS, HarshKind.PROFANITY) and aim is Aim.UNSAID:
        return Aim.OTHER
    if match.value is HarshKind.THREAT and aim is Aim.LISTENER:
        return aim if speaker_would_do_it(line, match) else Aim.OTHER
    return aim


@cache
def _phrases() -> PhraseMatcher[HarshKind]:
    return PhraseMatcher((phrase, kind) for kind in HarshKind for phrase in entries("abuse", kind))

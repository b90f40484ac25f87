"""Finds insults, threats and swearing in a line, each with whom it is aimed at."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cache

from agl.text.aim import Aim, aim_of, person_named, speaker_would_do_it
from agl.text.line import Line
from agl.text.phrases import Match, PhraseMatcher, without_overlaps
from agl.text.resources import entries


class Kind(StrEnum):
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
    match: Match[Kind]
    aim: Aim

    @property
    def kind(self) -> Kind:
        return self.match.value

    @property
    def at_listener(self) -> bool:
        return self.aim in (Aim.LISTENER, Aim.UNSAID)


def find_harsh_phrases(line: Line) -> list[HarshPhrase]:
    matches = _phrases().find(line)
    harmless = {index for m in matches if m.value is Kind.HARMLESS for index in m.indices}
    harsh = without_overlaps(match for match in matches if harmless.isdisjoint(match.indices))
    return [HarshPhrase(match, _aim(line, match)) for match in harsh]


def _aim(line: Line, match: Match[Kind]) -> Aim:
    aim = aim_of(line, match)
    if match.value is Kind.SEXUAL and aim is not Aim.REPORTED:
        # A player who tells of what someone else did to them is not harassing anyone.
        named = set(map(person_named, line.tokens))
        return Aim.OTHER if Aim.OTHER in named and Aim.LISTENER not in named else Aim.LISTENER
    if match.value in (Kind.AMBIGUOUS, Kind.PROFANITY) and aim is Aim.UNSAID:
        return Aim.OTHER
    if match.value is Kind.THREAT and aim is Aim.LISTENER and not speaker_would_do_it(line, match):
        return Aim.OTHER
    return aim


@cache
def _phrases() -> PhraseMatcher[Kind]:
    return PhraseMatcher((phrase, kind) for kind in Kind for phrase in entries("abuse", kind))

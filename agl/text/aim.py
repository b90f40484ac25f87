"""Whom a harsh phrase is aimed at, judged by the nearest mention of anyone."""

from enum import StrEnum
from typing import Any

from agl.text.line import Line
from agl.text.negation import is_negated
from agl.text.phrases import Match
from agl.text.resources import word_set
from agl.text.tokens import Pos, Token

_REACH = 12
_SENTENCE_ENDS = {".", "。", "!", "?", "\n"}
_POINTS_AT_A_THING = {"the", "this", "that", "these", "those", "my", "our"}
_MARKS_A_TOPIC = {"は", "が", "って", "を", "も"}


class Aim(StrEnum):
    LISTENER = "listener"
    SPEAKER = "speaker"
    OTHER = "other"
    UNSAID = "unsaid"  # A bare "idiot" or 死ね, which in a chat of two is for the listener.
    DENIED = "denied"
    REPORTED = "reported"


def aim_of(line: Line, match: Match[Any]) -> Aim:
    before = _within_sentence(line.tokens[: match.first][::-1])
    after = _within_sentence(line.tokens[match.stop :])
    if _is_reported(before, after):
        return Aim.REPORTED
    if is_negated(line, match):
        return Aim.DENIED
    if any(_person(token) is Aim.LISTENER for token in line.tokens[match.first : match.stop]):
        return Aim.LISTENER
    # "stupid robot" and "stupid game" name their target next; ", idiot" calls the listener so.
    if after and (person := _person(after[0])) and person is not Aim.SPEAKER:
        return person
    if before and before[0].form == "," and not (after and after[0].is_word):
        return Aim.UNSAID
    named = (person for token in (*before, *after) if (person := _person(token)))
    nearest = next(named, None)
    if nearest is not Aim.LISTENER and _names_a_thing(before):
        return Aim.OTHER
    return nearest or Aim.UNSAID


def _within_sentence(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
    ends = (index for index, token in enumerate(tokens[:_REACH]) if token.form in _SENTENCE_ENDS)
    return tokens[: next(ends, _REACH)]


def _is_reported(before: tuple[Token, ...], after: tuple[Token, ...]) -> bool:
    verbs = word_set("reported", "aim")
    for index, token in enumerate(before):
        if token.form in verbs:
            subject = next(filter(None, map(_person, before[index + 1 :])), None)
            return subject is not Aim.SPEAKER
    following = "".join(token.surface for token in after)
    return any(verb in following for verb in verbs if not verb.isascii())


def _person(token: Token) -> Aim | None:
    for person in (Aim.LISTENER, Aim.SPEAKER, Aim.OTHER):
        if not word_set(person, "aim").isdisjoint((token.form, token.lemma)):
            return person
    return None


def _names_a_thing(before: tuple[Token, ...]) -> bool:
    """Whether "the printer" or 電車が stands before the phrase. `before` runs backwards."""
    return any(token.form in _POINTS_AT_A_THING for token in before) or any(
        particle.form in _MARKS_A_TOPIC and noun.pos in (Pos.NOUN, Pos.NAME) and not _person(noun)
        for particle, noun in zip(before, before[1:], strict=False)
    )

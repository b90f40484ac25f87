"""Whom a harsh phrase is aimed at, judged by the nearest mention of anyone or anything."""

from collections.abc import Iterator
from enum import StrEnum
from itertools import takewhile
from typing import Any

from agl.text.clauses import SENTENCE_ENDS
from agl.text.line import Line
from agl.text.negation import is_negated
from agl.text.phrases import Match
from agl.text.resources import word_set
from agl.text.tokens import Pos, Token

Tokens = tuple[Token, ...]

_REACH = 12
_DETERMINERS = {"the", "this", "that", "these", "those", "my", "our", "あの"}
_TOPIC_MARKERS = {"は", "が", "って", "を", "も"}
_INDIRECT_MARKERS = {"に", "から", "と", "以上"}
_ORDER_ENDINGS = {"な", "んな", "死ね"}  # the tokeniser can take 死ね for "can die"
_JOINS = {"から", "けど", "ので"}
_LINKING_VERBS = {"be", "feel", "look", "sound", "seem", "become"}
_NEEDS_A_SUBJECT = {"will", "would", "shall", "should", "could", "go", "want", "about", "come"}
_BEFORE_ONES_OWN_ACT = {"will", "should", "can", "to", "just", "better", "want"}
_BESIDE_A_VERB = {"be", "just", "so", "still", "fuck", "swear", "sure", "do"}


class Aim(StrEnum):
    LISTENER = "listener"
    SPEAKER = "speaker"
    OTHER = "other"
    UNSAID = "unsaid"  # A bare "idiot" or 死ね, which in a chat of two is for the listener.
    DENIED = "denied"
    REPORTED = "reported"


def aim_of(line: Line, match: Match[Any]) -> Aim:
    # Both run outwards from the phrase, so `before` is backwards.
    before = _sentence(line.tokens[: match.first][::-1])
    after = _sentence(line.tokens[match.stop :])
    phrase = line.tokens[match.first : match.stop]
    if _is_reported(before, after):
        return Aim.REPORTED
    retorts = [token.form for token in before] == ["no"]  # "no idiot" is "no, idiot".
    if is_negated(line, match) and not retorts:
        return Aim.DENIED
    if any(person_named(token) is Aim.LISTENER for token in phrase):
        return Aim.LISTENER
    if phrase[0].surface.isascii():
        return _english_aim(phrase, _clause(before), _clause(after))
    if phrase[-1].imperative or phrase[-1].form in _ORDER_ENDINGS:
        # An order is for the listener, unless its own clause names another: 上司まじで死ね.
        own = tuple(takewhile(lambda token: token.form not in _JOINS, _clause(before)))
        earlier = Aim.OTHER if _named(_clause(before)[len(own) :]) is Aim.OTHER else None
        named = next(_japanese_mentions(own), None) or _named(_clause(after)) or earlier
        return named if named in (Aim.LISTENER, Aim.OTHER) else Aim.UNSAID
    return (
        _named(after[:1]) or next(_japanese_mentions(before), None) or _named(after) or Aim.UNSAID
    )


def speaker_would_do_it(line: Line, match: Match[Any]) -> bool:
    """Tells "I will hurt you" from the warning "the poison will hurt you"."""
    if line.tokens[match.first].lemma not in _NEEDS_A_SUBJECT:
        return True
    before = _clause(line.tokens[: match.first][::-1])
    words = (t for t in before if t.lemma not in _BESIDE_A_VERB and not t.form.endswith("ly"))
    subject = next(words, None)
    return subject is None or subject.pos is Pos.CONJUNCTION or person_named(subject) is Aim.SPEAKER


def _english_aim(phrase: Tokens, before: Tokens, after: Tokens) -> Aim:
    # "stupid robot", "stupid game" and "damn this rain" name their target next.
    if (named := _named(after[:1])) in (Aim.LISTENER, Aim.OTHER):
        return named
    if after and after[0].form in _DETERMINERS:
        return _named(after[1:3]) or Aim.OTHER
    if _describes_a_thing(phrase, after) and Aim.LISTENER not in (_named(before), _named(after)):
        return Aim.OTHER
    describes = any(token.lemma in _LINKING_VERBS for token in (*before, *after[:2]))
    for index, token in enumerate(before):
        person = person_named(token)
        acts = all(between.lemma in _BEFORE_ONES_OWN_ACT for between in before[:index])
        if token.form == "me" and index == 1 and acts:  # "do you want me to go away"
            return Aim.SPEAKER
        if person is Aim.SPEAKER and not (describes or acts):  # "I said shut up"
            continue
        if person:
            return person
        if token.form in _DETERMINERS and (describes or index or token.form != "the"):
            subject = _named(before[index + 1 : index + 3])  # "you are the dumbest"
            return subject if subject and index <= 1 and describes else Aim.OTHER
    if named := _named(after):
        return named if describes or named is not Aim.SPEAKER else Aim.UNSAID
    has_subject = any(token.lemma in _LINKING_VERBS for token in before[:-1])  # "traffic was shit"
    return Aim.OTHER if has_subject else Aim.UNSAID


def _describes_a_thing(phrase: Tokens, after: Tokens) -> bool:
    if not after or phrase[-1].form not in word_set("modifiers", "aim"):
        return False
    return after[0].pos is Pos.WORD and after[0].lemma not in word_set("trailing", "aim")


def _japanese_mentions(before: Tokens) -> Iterator[Aim]:
    """Who is spoken of, nearest first. An owner outranks the thing owned: お前の料理はゴミ."""
    topic = False
    for index, token in enumerate(before):
        following = before[index - 1].form if index else ""
        if topic and not token.is_word:
            break
        if person := person_named(token):
            # 俺に話しかけるな is not about 俺, though 俺には価値がない is.
            marked_as_topic = index > 1 and before[index - 2].form in ("は", "も")
            if person is Aim.LISTENER or marked_as_topic or following not in _INDIRECT_MARKERS:
                yield person
        elif token.form in _DETERMINERS or (
            following in _TOPIC_MARKERS
            and token.pos in (Pos.NOUN, Pos.NAME)
            and token.lemma not in word_set("personal", "aim")
        ):
            topic = True
    if topic:
        yield Aim.OTHER


def _is_reported(before: Tokens, after: Tokens) -> bool:
    verbs = word_set("reported", "aim")
    for index, token in enumerate(clause := _clause(before, through='":')):
        if token.form in verbs:
            return _named(clause[index + 1 :]) is not Aim.SPEAKER or clause[0].form == "you"
    following = "".join(token.surface for token in _clause(after, through='」』"'))
    return any(verb in following for verb in verbs if not verb.isascii())


def _sentence(tokens: Tokens) -> Tokens:
    return tuple(takewhile(lambda token: token.form not in SENTENCE_ENDS, tokens[:_REACH]))


def _clause(tokens: Tokens, through: str = "") -> Tokens:
    return tuple(takewhile(lambda token: token.is_word or token.form in through, tokens))


def _named(tokens: Tokens) -> Aim | None:
    return next(filter(None, map(person_named, tokens)), None)


def person_named(token: Token) -> Aim | None:
    for person in (Aim.LISTENER, Aim.SPEAKER, Aim.OTHER):
        if not word_set(person, "aim").isdisjoint((token.form, token.lemma)):
            return person
    return None

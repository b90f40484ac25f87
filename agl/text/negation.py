"""Whether a phrase is negated: from the left in English, from the right in Japanese."""

from typing import Any

from agl.text.line import Line
from agl.text.phrases import Match
from agl.text.resources import word_set
from agl.text.tokens import Pos, Token

_ENGLISH_REACH = 6
_SUBJECTS = {"i", "you", "we", "he", "she", "they", "it"}
# A negation passes into the next clause through these: "I don't think you're boring".
_BRIDGES = {"that", "think", "say", "like", "mean", "find", "call", "consider", "make"}
# After "never" these stress a word: "never been so happy", "never met anyone as rude".
_COMPARISONS = {"so", "such", "as", "more", "this"}

_JAPANESE_REACH = 9
_JAPANESE_GLUE = (Pos.PARTICLE, Pos.AUXILIARY, Pos.AFFIX)
# After ない these ask, invite or oblige, and deny nothing: 可愛くない？ 勝たなければ.
_NOT_A_DENIAL = {"?", "か", "かしら", "ば"}


def is_negated(line: Line, match: Match[Any]) -> bool:
    """Two negations cancel out, so 嫌いじゃなくはない is not negated."""
    negations = _japanese_negations(line.tokens[match.stop :])
    if line.tokens[match.first].surface.isascii():
        negations += _english_negations(line.tokens[: match.first])
    return negations % 2 == 1


def _english_negations(before: tuple[Token, ...]) -> int:
    count = 0
    passed: list[Token] = []
    for token in reversed(before[-_ENGLISH_REACH:]):
        if token.form in word_set("negators", "polarity/en"):
            count += _reaches(token, passed)
        elif _closes_english_clause(token):
            break
        passed.insert(0, token)
    return count


def _closes_english_clause(token: Token) -> bool:
    if token.pos is Pos.CONJUNCTION:
        return token.form not in ("or", "so")
    return not token.is_word or token.lemma in word_set("negation_ends", "polarity/en")


def _reaches(negator: Token, between: list[Token]) -> bool:
    lemmas = [token.lemma for token in between]
    if negator.form == "never" and _COMPARISONS.intersection(lemmas):
        return False
    # A new subject starts a clause ("no I love it") or a question ("aren't you sweet").
    subject = next((index for index, lemma in enumerate(lemmas) if lemma in _SUBJECTS), None)
    return subject is None or not _BRIDGES.isdisjoint(lemmas[:subject])


def _japanese_negations(after: tuple[Token, ...]) -> int:
    count = 0
    for index, token in enumerate(after[:_JAPANESE_REACH]):
        if token.lemma == "ない" or token.form == "なし":
            count += _denies(token, after[index + 1 :])
        elif _closes_japanese_clause(token):
            break
    return count


def _closes_japanese_clause(token: Token) -> bool:
    if token.pos in _JAPANESE_GLUE:
        return token.pos is Pos.PARTICLE and token.form in word_set("negation_ends", "polarity/ja")
    return word_set("negation_crosses", "polarity/ja").isdisjoint((token.form, token.lemma))


def _denies(negator: Token, after: tuple[Token, ...]) -> bool:
    if negator.form in ("なきゃ", "なくちゃ"):
        return False
    rest = [token.form for token in after[:4] if token.form not in ("の", "ん", "です")]
    return not rest or rest[0] not in _NOT_A_DENIAL or rest[:2] == ["か", "も"]

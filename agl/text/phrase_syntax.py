"""Turns a written phrase, and a line's tokens, into the steps by which they are compared.

A phrase is written as it would be typed. Beyond that:

    (a|b|)   one of these, or nothing when a choice is empty
    *        a gap of up to six tokens within the sentence
    ^  $     the start and the end of a clause; final particles may follow before the end
"""

import re
from collections.abc import Iterator
from functools import lru_cache

from agl.text.normalise import normalise, to_hiragana
from agl.text.tokens import JAPANESE_LETTERS, tokenise

Steps = tuple[str, ...]

GAP, START, END = "<gap>", "<start>", "<end>"

_OPERATORS = {"*": GAP, "^": START, "$": END}
_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
_JAPANESE = re.compile(f"[{JAPANESE_LETTERS}]+")
# Japanese that normalising would leave alone: no long mark, small vowel or repeated letter.
_PLAIN_JAPANESE = re.compile(rf"(?:(?![ーぁぃぅぇぉ]|(.)\1)[{JAPANESE_LETTERS}])+")
_PHRASE_PIECES = re.compile(f"([*^$]|[{JAPANESE_LETTERS}]+)")


def phrase_steps(phrase: str) -> Iterator[Steps]:
    """The steps of each wording that the phrase's choices allow."""
    for wording in _wordings(phrase):
        steps = tuple(_steps(wording))
        if all(step in _OPERATORS.values() for step in steps):
            raise ValueError(f"The phrase {phrase!r} can match without any word.")
        yield steps


@lru_cache(maxsize=20_000)
def token_steps(*spellings: str) -> frozenset[Steps]:
    """The steps of each way to spell one token."""
    return frozenset(tuple(to_hiragana(it)) if _JAPANESE.match(it) else (it,) for it in spellings)


def _wordings(phrase: str) -> Iterator[str]:
    if choice := _CHOICE.search(phrase):
        for option in choice[1].split("|"):
            yield from _wordings(phrase[: choice.start()] + option + phrase[choice.end() :])
    else:
        yield phrase


def _steps(wording: str) -> Iterator[str]:
    # Japanese is matched by character, because a phrase alone often splits into other tokens than
    # it does in a sentence.
    for word in wording.split():
        yield from to_hiragana(word) if _PLAIN_JAPANESE.fullmatch(word) else _word_steps(word)


@lru_cache(maxsize=5000)
def _word_steps(word: str) -> tuple[str, ...]:
    steps: list[str] = []
    for piece in _PHRASE_PIECES.split(normalise(word).text):
        if piece in _OPERATORS:
            steps.append(_OPERATORS[piece])
        elif _JAPANESE.match(piece):
            steps += to_hiragana(piece)
        else:
            steps += (token.form for token in tokenise(piece) if token.form not in (",", "、"))
    return tuple(steps)

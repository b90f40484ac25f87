"""Sees through spellings that are meant to slip past a word filter."""

import re
from itertools import product

from agl.text.resources import english_ranks

_STANDS_FOR = {"0": "o", "1": "il", "3": "e", "4": "a", "5": "s", "7": "t", "@": "a", "$": "s"}
_STANDS_FOR |= {"!": "i", "*": "uiaeoc"}
_SHORTEST, _MOST_SYMBOLS = 4, 3

_WITH_SYMBOLS = re.compile(r"(?<![a-z0-9])[a-z0-9]+(?:[@$!*]{1,2}[a-z0-9]+)*")
_SPACED_OUT = re.compile(r"(?<![\w'])[a-z]([ ._-])(?:[a-z]\1){2,}[a-z](?![\w'])")


def plain_word(word: str) -> str:
    """The English word that this stands for, or itself.

    >>> plain_word("l0s3r"), plain_word("mp3")
    ('loser', 'mp3')
    """
    symbols = sum(character in _STANDS_FOR for character in word)
    if not 0 < symbols <= _MOST_SYMBOLS or len(word) < _SHORTEST or re.fullmatch(r"\d+s?", word):
        return word
    ranks = english_ranks()
    spellings = map("".join, product(*(_STANDS_FOR.get(it, it) for it in word)))
    return min((it for it in spellings if it in ranks), key=ranks.__getitem__, default=word)


def plain_text(text: str) -> str:
    """Normalised text with its disguised and spaced-out words written plainly."""
    return _WITH_SYMBOLS.sub(lambda it: plain_word(it[0]), _SPACED_OUT.sub(_joined, text))


def _joined(match: re.Match[str]) -> str:
    word = match[0][::2]
    return word if word in english_ranks() else match[0]

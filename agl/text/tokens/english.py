"""English words: contractions are split, chat spellings are spelt out, endings are taken off."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from agl.text.disguises import plain_word
from agl.text.resources import COMMON_RANK, english_ranks, table
from agl.text.tokens.token import Pos, Token

_CONTRACTION = re.compile(r"(.+?)(n't|'(?:s|m|re|ve|ll|d))")
_CLITICS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would"}
_NEGATED_STEMS = {"ca": "can", "wo": "will", "sha": "shall", "ai": "is"}
_TAKES_IS = {"it", "that", "he", "she", "what", "there", "here", "who", "how", "where", "this"}
_ENDINGS = [
    (re.compile(pattern), stem)
    for pattern, stem in [
        (r"(..+)i(?:es|ed)", r"\1y"),
        (r"(..+[^su])s", r"\1"),
        (r"(.+(?:s|x|z|ch|sh|o))es", r"\1"),
        (r"(.*[aeiouy].*)(?:ed|ing)", r"\1e"),
        (r"(.*[aeiouy].*)(?:ed|ing)", r"\1"),
        (r"(.*[aeiou])(.)\2(?:ed|ing)", r"\1\2"),
    ]
]


def tokenise(word: str, start: int) -> Iterator[Token]:
    """One written word, which may be two tokens: "don't" and "dont" are both "do", "not"."""
    for form, left, right in _parts(word):
        pos = _closed_classes().get(lemma := _lemma(form), Pos.WORD)
        yield Token(word[left:right], form, lemma, pos, start + left, start + right)


def _parts(word: str) -> list[tuple[str, int, int]]:
    spelt: str = table("english")["spellings"].get(word, word)
    if contraction := _CONTRACTION.fullmatch(spelt):
        stem, clitic = contraction.groups()
        cut = min(len(stem), len(word) - 1)
        if clitic == "n't":
            stem = _NEGATED_STEMS.get(stem, stem)
        clitic = "is" if clitic == "'s" and stem in _TAKES_IS else _CLITICS.get(clitic, clitic)
        stem = table("english")["spellings"].get(stem, stem)
        return [(stem, 0, cut), (clitic, cut, len(word))]
    return [(form, 0, len(word)) for form in spelt.split()]


@lru_cache(maxsize=20_000)
def _lemma(form: str) -> str:
    form = plain_word(form)
    if form in _irregular():
        return _irregular()[form]
    ranks = english_ranks()
    stems = [m.expand(stem) for ending, stem in _ENDINGS if (m := ending.fullmatch(form))]
    known = [stem for stem in stems if stem in ranks and len(stem) > 2]
    # A short stem that ends in one consonant would have doubled it: "hoping" is not "hop".
    if len(known) > 1 and re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]e", known[0]):
        return known[0]
    return min(known, key=ranks.__getitem__, default=None) or _unswapped(form)


def _unswapped(form: str) -> str:
    """Mends the commonest typo, two inner letters swapped: "idoit", "thnaks"."""
    ranks = english_ranks()
    if form in ranks or len(form) > 20:
        return form
    swaps = (form[:i] + form[i + 1] + form[i] + form[i + 2 :] for i in range(1, len(form) - 1))
    return next((swap for swap in swaps if ranks.get(swap, COMMON_RANK) < COMMON_RANK), form)


@cache
def _irregular() -> dict[str, str]:
    english = table("english")
    inflected = {form: lemma for lemma, forms in english["irregular"].items() for form in forms}
    return {word: word for word in english["uninflected"].split()} | inflected


@cache
def _closed_classes() -> dict[str, Pos]:
    classes = table("english")["classes"]
    return {word: Pos(pos) for pos, words in classes.items() for word in words.split()}

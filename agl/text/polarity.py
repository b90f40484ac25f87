"""Finds the words of a line that carry feeling, and what negation and emphasis make of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from agl.text.harsh import HarshKind, find_harsh_phrases
from agl.text.line import Line, once_per_line
from agl.text.negation import is_negated
from agl.text.phrases import Match, PhraseMatcher
from agl.text.resources import entries, table, word_set
from agl.text.tokens import Pos, Token, tokenise

_STRENGTHS = {"very_positive": 2, "positive": 1, "neutral": 0, "negative": -1, "very_negative": -2}
_LEXICONS = ("polarity/en", "polarity/ja")

_HARSHNESS = {HarshKind.MILD: -1, HarshKind.SEVERE: -2, HarshKind.THREAT: -2}
_CONTRAST_REACH = 12
_DESCRIBING = (Pos.ADJECTIVE, Pos.NOUN, Pos.ADVERB)


@dataclass(frozen=True, slots=True)
class Feeling:
    """Feeling at `line.tokens[first:stop]`. `strength` is from -2 to 2, before any negation."""

    strength: int
    first: int
    stop: int
    negated: bool = False
    emphasis: float = 1.0

    @property
    def value(self) -> float:
        """Negation turns a word and weakens it: "not awful" is far from "wonderful"."""
        if self.negated:
            return -1.0 if self.strength > 0 else 0.7
        return self.strength * self.emphasis


@once_per_line
def find_feelings(line: Line) -> Sequence[Feeling]:
    """What the lexicons' words and the faces convey."""
    return _feelings(line, _lexicon_words(line))


@once_per_line
def feelings_with_insults(line: Line) -> Sequence[Feeling]:
    """The same, where insults and threats count too and outrank the words inside them."""
    harsh = [phrase.match for phrase in find_harsh_phrases(line) if phrase.kind in _HARSHNESS]
    if not harsh:
        return find_feelings(line)
    taken = {index for match in harsh for index in match.indices}
    words = [match for match in _lexicon_words(line) if taken.isdisjoint(match.indices)]
    return [_feeling(line, it, _HARSHNESS[it.value]) for it in harsh] + _feelings(line, words)


@once_per_line
def is_sarcastic(line: Line) -> bool:
    return bool(_sarcasm().find(line))


@once_per_line
def _lexicon_words(line: Line) -> Sequence[Match[int]]:
    return [match for match in _lexicon().longest(line) if match.value]


def _feelings(line: Line, words: Sequence[Match[int]]) -> list[Feeling]:
    feelings = []
    starts = {match.first for match in words}
    for match in words:
        # In "fucking brilliant" and すごく悲しい the first word only stresses the second.
        stresses = line.tokens[match.first].form in word_set("intensifiers", *_LEXICONS)
        if not (stresses and match.first + 1 in starts):
            feelings.append(_feeling(line, match, match.value))
    for index, token in enumerate(line.tokens):
        if token.pos is Pos.EMOJI and (strength := _face_strength(token.lemma)):
            feelings.append(Feeling(strength, index, index + 1))
    return feelings


def _feeling(line: Line, match: Match[Any], strength: int) -> Feeling:
    emphasis = _emphasis(line.tokens, match.first, match.stop)
    return Feeling(strength, match.first, match.stop, is_negated(line, match), emphasis)


def _emphasis(tokens: tuple[Token, ...], first: int, stop: int) -> float:
    nearby = _spellings(tokens[max(first - 2, 0) : first])
    emphasis = 1.0
    if nearby & word_set("intensifiers", *_LEXICONS):
        emphasis = 1.5
    elif nearby & word_set("softeners", *_LEXICONS):
        emphasis = 0.7
    # In "slow, but I love it" the last word goes to what follows the "but".
    if _spellings(tokens[stop : stop + _CONTRAST_REACH]) & word_set("contrasts", *_LEXICONS):
        emphasis *= 0.4
    return emphasis


def _spellings(tokens: tuple[Token, ...]) -> set[str]:
    return {spelling for token in tokens for spelling in (token.form, token.lemma)}


def _face_strength(face: str) -> int:
    if face in _faces() or not face.startswith(("(", "^")):
        return _faces().get(face, 0)
    for mood, strokes in table("polarity/faces")["kaomoji"].items():
        if any(stroke in face for stroke in strokes.split()):
            return _STRENGTHS[mood]
    return 0


@cache
def _faces() -> dict[str, int]:
    faces = table("polarity/faces")
    return {
        face: value for name, value in _STRENGTHS.items() for face in faces.get(name, "").split()
    }


@cache
def _lexicon() -> PhraseMatcher[int]:
    written = {
        phrase: strength
        for lexicon in _LEXICONS
        for name, strength in _STRENGTHS.items()
        for phrase in entries(lexicon, name)
    }
    return PhraseMatcher(dict(_dictionary_spellings(written)) | written)


def _dictionary_spellings(lexicon: dict[str, int]) -> Iterator[tuple[str, int]]:
    """Japanese entries as the dictionary spells them, so that one entry finds every spelling."""
    for phrase, strength in lexicon.items():
        if phrase.isalpha() and not phrase.isascii():
            token, *rest = tokenise(phrase)
            # A lone kanji has too many senses: クビ is filed under 首, and きも under 肝.
            if not rest and len(token.lemma) > 1 and token.pos in _DESCRIBING:
                yield token.lemma, strength


@cache
def _sarcasm() -> PhraseMatcher[None]:
    return PhraseMatcher((p, None) for lexicon in _LEXICONS for p in entries(lexicon, "sarcastic"))

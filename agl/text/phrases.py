"""Finds phrases in a line, only ever from the start of one token to the end of another.

A phrase is written as it would be typed. Each token of the line may stand as its form or as its
lemma, so "hate you" finds "hated u", and 嫌い finds きらい and キライ. Commas in the line are
passed over. Beyond that:

    (a|b|)   one of these, or nothing when a choice is empty
    *        a gap of up to six tokens within the sentence
    ^  $     the start and the end of a clause; final particles may follow before the end
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Generic, TypeVar

from agl.text.line import Line
from agl.text.normalise import Span, normalise, to_hiragana
from agl.text.tokens import JAPANESE_LETTERS, Pos, Token, tokenise

T = TypeVar("T")
_Spellings = frozenset[tuple[str, ...]]

MAX_GAP = 6
SENTENCE_ENDS = {".", "。", "!", "?", "\n"}

_GAP, _START, _END = "<gap>", "<start>", "<end>"
_OPERATORS = {"*": _GAP, "^": _START, "$": _END}
_CHOICE = re.compile(r"\(([^()]*\|[^()]*)\)")
_JAPANESE = re.compile(f"[{JAPANESE_LETTERS}]+")
# Japanese that normalising would leave alone: no long mark, small vowel or repeated letter.
_PLAIN_JAPANESE = re.compile(rf"(?:(?![ーぁぃぅぇぉ]|(.)\1)[{JAPANESE_LETTERS}])+")
_PHRASE_PIECES = re.compile(f"([*^$]|[{JAPANESE_LETTERS}]+)")
_PAUSES = {",", "、", "...", "..", "-", "・"}
_LAUGHTER = {"w", "ww", "笑", "lol"}


@dataclass(frozen=True, slots=True)
class Match(Generic[T]):
    """A phrase found at `line.tokens[first:stop]`, which is `span` of the original text."""

    value: T
    phrase: str
    first: int
    stop: int
    span: Span

    @property
    def indices(self) -> range:
        return range(self.first, self.stop)


@dataclass(slots=True)
class _Node(Generic[T]):
    children: dict[str, "_Node[T]"] = field(default_factory=dict)
    ends: list[tuple[str, T]] = field(default_factory=list)


class PhraseMatcher(Generic[T]):
    """Any number of phrases, each with a value, found in one pass over a trie."""

    def __init__(self, phrases: Mapping[str, T] | Iterable[tuple[str, T]]) -> None:
        self._root: _Node[T] = _Node()
        pairs = phrases.items() if isinstance(phrases, Mapping) else phrases
        for phrase, value in pairs:
            for wording in _wordings(phrase):
                steps = list(_steps(wording))
                if all(step in _OPERATORS.values() for step in steps):
                    raise ValueError(f"The phrase {phrase!r} can match without any word.")
                node = self._root
                for step in steps:
                    node = node.children.setdefault(step, _Node())
                node.ends.append((phrase, value))

    def find(self, line: Line) -> list[Match[T]]:
        """Every match, overlapping ones too: leftmost first, then longest first."""
        spellings = [_spellings(t.form, t.lemma, t.uninflected or t.form) for t in line.tokens]
        matches: list[Match[T]] = []
        for first in range(len(line.tokens)):
            if not self._may_start(line.tokens, spellings[first], first):
                continue
            found = {
                (stop, phrase, id(value)): Match(value, phrase, first, stop, line.span(first, stop))
                for node, stop in _walk(self._root, line.tokens, spellings, first, first)
                for phrase, value in node.ends
            }
            matches += sorted(found.values(), key=lambda match: (-match.stop, match.phrase))
        return matches

    def longest(self, line: Line) -> list[Match[T]]:
        """Matches that do not overlap; the leftmost wins, and then the longest."""
        return without_overlaps(self.find(line))

    def _may_start(self, tokens: tuple[Token, ...], spellings: _Spellings, index: int) -> bool:
        """A quick test that spares most tokens the walk."""
        steps = self._root.children
        for spelling in spellings:
            if spelling[0] in steps:
                return True
        return _GAP in steps or _END in steps or (_START in steps and _starts_clause(tokens, index))


def without_overlaps(matches: Iterable[Match[T]]) -> list[Match[T]]:
    kept: list[Match[T]] = []
    for match in matches:
        if not kept or match.first >= kept[-1].stop:
            kept.append(match)
    return kept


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


@lru_cache(maxsize=20_000)
def _spellings(*words: str) -> _Spellings:
    """The steps through the trie that each of a token's words would take."""
    return frozenset(tuple(to_hiragana(w)) if _JAPANESE.match(w) else (w,) for w in words)


def _walk(
    node: _Node[T],
    tokens: tuple[Token, ...],
    spellings: list[_Spellings],
    first: int,
    index: int,
) -> Iterator[tuple[_Node[T], int]]:
    """Each node at which a phrase ends, with the index of the token after it."""
    if node.ends and index > first:
        yield node, index
    if _START in node.children and _starts_clause(tokens, index):
        yield from _walk(node.children[_START], tokens, spellings, first, index)
    if _END in node.children and _ends_clause(tokens, index):
        yield from _walk(node.children[_END], tokens, spellings, first, index)
    if _GAP in node.children:
        for resume in range(index, min(index + MAX_GAP, len(tokens)) + 1):
            yield from _walk(node.children[_GAP], tokens, spellings, first, resume)
            if resume < len(tokens) and tokens[resume].form in SENTENCE_ENDS:
                break
    for position in range(index, min(index + 3, len(tokens))):
        for spelling in spellings[position]:
            if child := _descend(node, spelling):
                yield from _walk(child, tokens, spellings, first, position + 1)
        if index == first or tokens[position].form not in _PAUSES:
            break


def _descend(node: _Node[T], steps: tuple[str, ...]) -> _Node[T] | None:
    for step in steps:
        if step not in node.children:
            return None
        node = node.children[step]
    return node


def _starts_clause(tokens: tuple[Token, ...], index: int) -> bool:
    return index == 0 or _breaks(tokens, index - 1) or _spaced_japanese(tokens, index)


def _ends_clause(tokens: tuple[Token, ...], index: int) -> bool:
    while index < len(tokens) and not (_breaks(tokens, index) or _spaced_japanese(tokens, index)):
        if tokens[index].pos is not Pos.FINAL_PARTICLE:
            return False
        index += 1
    return True


def _breaks(tokens: tuple[Token, ...], index: int) -> bool:
    return not tokens[index].is_word or tokens[index].form in _LAUGHTER


def _spaced_japanese(tokens: tuple[Token, ...], index: int) -> bool:
    """Japanese has no spaces between words, so a space before this token is a clause break."""
    before, after = tokens[index - 1], tokens[min(index, len(tokens) - 1)]
    return before.end < after.start and not (before.surface + after.surface).isascii()

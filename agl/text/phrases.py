"""Finds phrases in a line, only ever from the start of one token to the end of another.

Each token of the line may stand as its form or as its lemma, so "hate you" finds "hated u", and
嫌い finds きらい and キライ. Commas in the line are passed over. `phrase_syntax` has the notation.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from agl.text.clauses import SENTENCE_ENDS, clause_edges
from agl.text.line import Line, once_per_line
from agl.text.normalise import Offsets
from agl.text.phrase_syntax import END, GAP, START, Steps, phrase_steps, token_steps

T = TypeVar("T")

_MAX_GAP = 6
_MAX_PAUSES = 2
_PAUSES = {",", "、", "...", "..", "-", "・"}


@dataclass(frozen=True, slots=True)
class Match(Generic[T]):
    """A phrase found at `line.tokens[first:stop]`, which is `span` of the original text."""

    value: T
    phrase: str
    first: int
    stop: int
    span: Offsets

    @property
    def indices(self) -> range:
        return range(self.first, self.stop)

    def overlaps(self, other: "Match[Any]") -> bool:
        return self.first < other.stop and other.first < self.stop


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
            for steps in phrase_steps(phrase):
                node = self._root
                for step in steps:
                    node = node.children.get(step) or node.children.setdefault(step, _Node())
                node.ends.append((phrase, value))

    def find(self, line: Line) -> list[Match[T]]:
        """Every match, overlapping ones too: leftmost first, then longest first."""
        route, openings = _route(line), self._root.children
        firsts = {i for step, places in route.places.items() if step in openings for i in places}
        matches: list[Match[T]] = []
        for first in sorted(firsts):
            if reached := route.walk(self._root, first):
                found = {
                    (stop, phrase, id(it)): Match(it, phrase, first, stop, line.span(first, stop))
                    for node, stop in reached
                    for phrase, it in node.ends
                }
                matches += sorted(found.values(), key=lambda match: (-match.stop, match.phrase))
        return matches

    def longest(self, line: Line) -> list[Match[T]]:
        """Matches that do not overlap; the leftmost wins, and then the longest."""
        return without_overlaps(self.find(line))


def without_overlaps(matches: Iterable[Match[T]]) -> list[Match[T]]:
    kept: list[Match[T]] = []
    for match in matches:
        if not kept or match.first >= kept[-1].stop:
            kept.append(match)
    return kept


class _Route:
    """A line as steps through a trie, worked out once for all the matchers."""

    def __init__(self, line: Line) -> None:
        tokens = line.tokens
        self._forms = [token.form for token in tokens]
        self._steps = [token_steps(t.form, t.lemma, t.uninflected or t.form) for t in tokens]
        self._starts, self._ends = clause_edges(tokens)
        anywhere = list(range(len(tokens)))
        # Where each opening step can be taken, which spares most tokens the walk.
        self.places = {GAP: anywhere, END: anywhere, START: sorted(self._starts - {len(tokens)})}
        for index, spellings in enumerate(self._steps):
            for steps in spellings:
                self.places.setdefault(steps[0], []).append(index)

    def walk(self, root: _Node[T], first: int) -> list[tuple[_Node[T], int]]:
        """Each node at which a phrase ends, with the index of the token after it."""
        reached = []
        pending = [(root, first)]
        while pending:
            node, index = pending.pop()
            children = node.children
            if node.ends and index > first:
                reached.append((node, index))
            if START in children and index in self._starts:
                pending.append((children[START], index))
            if END in children and index in self._ends:
                pending.append((children[END], index))
            if GAP in children:
                pending += [(children[GAP], resume) for resume in self._gap_ends(index)]
            for position in range(index, min(index + _MAX_PAUSES + 1, len(self._forms))):
                for steps in self._steps[position]:
                    if steps[0] in children and (child := _descend(node, steps)):
                        pending.append((child, position + 1))
                if index == first or self._forms[position] not in _PAUSES:
                    break
        return reached

    def _gap_ends(self, index: int) -> range:
        stop, limit = index, min(index + _MAX_GAP, len(self._forms))
        while stop < limit and self._forms[stop] not in SENTENCE_ENDS:
            stop += 1
        return range(index, stop + 1)


@once_per_line
def _route(line: Line) -> _Route:
    return _Route(line)


def _descend(node: _Node[T], steps: Steps) -> _Node[T] | None:
    for step in steps:
        if step not in node.children:
            return None
        node = node.children[step]
    return node

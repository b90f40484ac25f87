"""A message, worked over once so that every reader of it shares the work."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import wraps
from typing import Any, Self, TypeVar

from agl.text.language import LineLanguage, detect
from agl.text.normalise import Normalised, Offsets, normalise
from agl.text.tokens import Pos, Token, tokenise

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Line:
    original: str
    normalised: Normalised
    language: LineLanguage
    tokens: tuple[Token, ...]
    _findings: dict[object, Any] = field(default_factory=dict, repr=False, compare=False)

    @classmethod
    def of(cls, original: str) -> Self:
        normalised = normalise(original)
        tokens = tokenise(normalised.text)
        return cls(original, normalised, detect(tokens), tokens)

    @property
    def text(self) -> str:
        """The normalised text, which the tokens' offsets index."""
        return self.normalised.text

    @property
    def words(self) -> tuple[Token, ...]:
        return tuple(token for token in self.tokens if token.is_word)

    @property
    def key(self) -> str:
        """Equal for lines that differ only in width, case, stammers, stretching or punctuation."""
        meaningful = [token for token in self.tokens if token.pos is not Pos.PUNCTUATION]
        return " ".join(token.form for token in meaningful or self.tokens)

    def span(self, first: int, stop: int) -> Offsets:
        """Where `tokens[first:stop]` stands in the original text."""
        return self.normalised.original_span(self.tokens[first].start, self.tokens[stop - 1].end)


def once_per_line(find: Callable[[Line], T]) -> Callable[[Line], T]:
    """Keep a finding with its line, since several readers ask for it. None may change it."""

    @wraps(find)
    def remembered(line: Line) -> T:
        if find not in line._findings:
            line._findings[find] = find(line)
        found: T = line._findings[find]
        return found

    return remembered

"""A message, worked over once so that every reader of it shares the work."""

from dataclasses import dataclass
from typing import Self

from agl.text.language import Language, detect
from agl.text.normalise import Normalised, Span, normalise
from agl.text.tokens import Pos, Token, tokenise


@dataclass(frozen=True, slots=True)
class Line:
    original: str
    normalised: Normalised
    language: Language
    tokens: tuple[Token, ...]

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

    def span(self, first: int, stop: int) -> Span:
        """Where `tokens[first:stop]` stands in the original text."""
        return self.normalised.original_span(self.tokens[first].start, self.tokens[stop - 1].end)

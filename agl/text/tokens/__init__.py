"""Splits normalised text into tokens, each stretch by the rules of its own script."""

import re
import unicodedata

from agl.text.tokens import english, japanese
from agl.text.tokens.token import Pos, Token

__all__ = ["JAPANESE_LETTERS", "Pos", "Token", "tokenise"]

JAPANESE_LETTERS = "ぁ-ゖゝゞァ-ヺーヽヾ々〆㐀-䶿一-鿿"

_FACE_PARTS = r"\^_;*'><≧≦∀▽∇ωд゚°◕‿╥ಠ益◡・˘♡□ᴗ˂˃ツʖ•"
_PIECES = re.compile(
    rf"""
      (?P<link>https?://[!-~]+)
    | (?P<face>
          \((?=[^()]{{0,12}}[{_FACE_PARTS}])
            (?:(?![a-z0-9]{{2}}|[{JAPANESE_LETTERS}]{{2}})[^()]){{1,14}}\)
        | \(t[^()]t\)
        | (?<![a-z0-9])(?:[:;=]['-]?(?:\)+|\(+|[dp3/|](?![a-z0-9/]))
                         | </?3+(?![0-9]) | (?:xd+|t[_.]t|orz|uwu)(?![a-z0-9]))
        | \^[_.-]*\^;? | >[_.]< | -_+- | ;[_-];
      )
    | (?P<japanese>[{JAPANESE_LETTERS}][{JAPANESE_LETTERS}、。!?]*)
    | (?P<number>\d+(?:[.,:]\d+)*(?![a-z]))
    | (?P<word>[^\W_{JAPANESE_LETTERS}]+(?:(?:'|\*+|[@$])[a-z]+)*(?:\*{{2,}})?)
    | (?P<mark>\.{{2,}}|[^ ])
    """,
    re.VERBOSE,
)


def tokenise(text: str) -> tuple[Token, ...]:
    """The tokens of text that `normalise` has been over. Spaces are not tokens."""
    tokens: list[Token] = []
    for piece in _PIECES.finditer(text):
        surface, (start, end) = piece[0], piece.span()
        match piece.lastgroup:
            case "japanese":
                tokens += japanese.tokenise(surface, start)
            case "word" if surface == "kms" and _ends_in_an_amount(tokens):
                tokens.append(Token(surface, "km", "km", Pos.WORD, start, end))
            case "word":
                tokens += english.tokenise(surface, start)
            case "link":
                tokens.append(Token(surface, surface, "http", Pos.NAME, start, end))
            case "number":
                tokens.append(Token(surface, surface, surface, Pos.NUMBER, start, end))
            case "face":
                lemma = re.sub(r"([()3d])\1+$", r"\1", surface)
                tokens.append(Token(surface, surface, lemma, Pos.EMOJI, start, end))
            case _:
                is_emoji = unicodedata.category(surface[0]) == "So" or surface >= "\U0001f000"
                pos = Pos.EMOJI if is_emoji else Pos.PUNCTUATION
                tokens.append(Token(surface, surface[:3], surface[:3], pos, start, end))
    return tuple(tokens)


def _ends_in_an_amount(tokens: list[Token]) -> bool:
    """Tells the distance "5 kms" from self-harm slang, in which 2 may stand for "to"."""
    return bool(tokens) and tokens[-1].pos is Pos.NUMBER and tokens[-1].surface != "2"

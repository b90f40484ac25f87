"""Tells Japanese and English from every other language."""

import re
from enum import StrEnum

from agl.text.resources import english_ranks
from agl.text.tokens import JAPANESE_LETTERS, Pos, Token


class Language(StrEnum):
    JAPANESE = "ja"
    ENGLISH = "en"
    UNSUPPORTED = "unsupported"


def detect(tokens: tuple[Token, ...]) -> Language:
    words = [token.form for token in tokens if token.is_word and token.pos is not Pos.NUMBER]
    if any(re.match(f"[{JAPANESE_LETTERS}]", word) for word in words):
        return Language.JAPANESE
    known = sum(word in english_ranks() for word in words)
    return Language.ENGLISH if 2 * known >= len(words) else Language.UNSUPPORTED

"""Japanese words, by SudachiPy."""

import threading
from collections.abc import Iterator
from functools import cache
from typing import Any

from sudachipy import Dictionary

from agl.text.normalise import to_hiragana
from agl.text.tokens.token import Pos, Token

# SudachiPy refuses more than 49,149 bytes at once.
_CHUNK_CHARACTERS = 4000

_POS = {
    "固有名詞": Pos.NAME,
    "数詞": Pos.NUMBER,
    "終助詞": Pos.FINAL_PARTICLE,
    "名詞": Pos.NOUN,
    "代名詞": Pos.PRONOUN,
    "動詞": Pos.VERB,
    "形容詞": Pos.ADJECTIVE,
    "形状詞": Pos.ADJECTIVE,
    "副詞": Pos.ADVERB,
    "助動詞": Pos.AUXILIARY,
    "助詞": Pos.PARTICLE,
    "連体詞": Pos.DETERMINER,
    "接続詞": Pos.CONJUNCTION,
    "感動詞": Pos.INTERJECTION,
    "接頭辞": Pos.AFFIX,
    "接尾辞": Pos.AFFIX,
}
_NEGATIONS = {"無い", "ない", "ず"}

# A tokenizer is not thread-safe. It holds the GIL anyway, so sharing one behind a lock is free.
_lock = threading.Lock()


@cache
def _tokenizer() -> Any:
    # The core dictionary adds mostly names, reads no better, and keeps 90 MB more in memory.
    return Dictionary(dict="small").tokenizer()


def tokenise(text: str, offset: int) -> Iterator[Token]:
    for start in range(0, len(text), _CHUNK_CHARACTERS):
        with _lock:
            morphemes = _tokenizer().tokenize(text[start : start + _CHUNK_CHARACTERS])
            tokens = [_token(morpheme, offset + start) for morpheme in morphemes]
        yield from (token for token in tokens if token.surface)


def _token(morpheme: Any, offset: int) -> Token:
    surface, lemma, tags = morpheme.surface(), morpheme.normalized_form(), morpheme.part_of_speech()
    pos = _POS.get(tags[1]) or _POS.get(tags[0], Pos.WORD if surface.isalpha() else Pos.PUNCTUATION)
    if lemma in _NEGATIONS:
        lemma = "ない"
    elif pos is Pos.CONJUNCTION:  # The dictionary files じゃあ under で.
        lemma = surface
    start, end = offset + morpheme.begin(), offset + morpheme.end()
    form, imperative = to_hiragana(surface), tags[5] == "命令形"
    return Token(surface, form, lemma, pos, start, end, imperative, morpheme.dictionary_form())

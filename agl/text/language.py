"""Tells Japanese and English from every other language.

Chat lines are too short for statistical detectors, which take "ok" for Polish and 了解 for Chinese.
So a line counts as Japanese or English unless its script or its words show something else.
"""

import re
import unicodedata
from collections import Counter
from enum import Enum, StrEnum, auto
from functools import cache, lru_cache
from string import ascii_lowercase

from agl.text.resources import COMMON_RANK, english_ranks, table
from agl.text.tokens import Pos, Token

_KANA = re.compile("[ぁ-ゖァ-ヺ]")
_HAN = re.compile("[々㐀-䶿一-鿿]")
_LAUGHTER = re.compile(r"(?:[ah]{2,}|(?:he)+h?|(?:lo)+l|w+)")
_JAPANESE_LAUGHTER = re.compile("ww+")
_ELISION = re.compile(r"(?:[cdjlmnst]|qu)'[aeiouh].+")


class LineLanguage(StrEnum):
    JAPANESE = "ja"
    ENGLISH = "en"
    UNSUPPORTED = "unsupported"


class _Word(Enum):
    ENGLISH = auto()
    FOREIGN = auto()
    SHARED = auto()
    MISTYPED = auto()
    UNKNOWN = auto()


def detect(tokens: tuple[Token, ...]) -> LineLanguage:
    """A mixed line is Japanese, unless it is English that quotes a word."""
    words = [token for token in tokens if token.is_word and not token.surface.isdigit()]
    if all(_JAPANESE_LAUGHTER.fullmatch(word.surface) for word in words):
        japanese = words or any(token.surface in "。、・" for token in tokens)
        return LineLanguage.JAPANESE if japanese else LineLanguage.ENGLISH
    letters = "".join(token.surface for token in words)
    kana, han = len(_KANA.findall(letters)), "".join(_HAN.findall(letters))
    latin = [t for t in words if _is_latin(t.surface[0]) and t.pos is not Pos.NAME]
    other_script = sum(len(token.surface) for token in words if _is_other_script(token.surface[0]))
    # One stray letter is a piece of a face, such as ω or д, unless the line has nothing else.
    if other_script > max(2 * (kana + len(han)), len(latin), 1) or _is_lone_syllable(letters):
        return LineLanguage.UNSUPPORTED
    if (kana or han) and len(latin) < 3 + kana + len(han):
        return LineLanguage.UNSUPPORTED if _is_chinese(han, kana, words) else LineLanguage.JAPANESE
    return LineLanguage.ENGLISH if _is_english(latin) else LineLanguage.UNSUPPORTED


def _is_latin(letter: str) -> bool:
    return unicodedata.name(letter, "").startswith("LATIN")


def _is_other_script(letter: str) -> bool:
    japanese = _KANA.match(letter) or _HAN.match(letter) or letter in "ーゝゞヽヾ〆"
    return letter.isalpha() and not (japanese or _is_latin(letter))


def _is_lone_syllable(letters: str) -> bool:
    return len(letters) == 1 and unicodedata.name(letters, "").startswith("HANGUL")


def _is_chinese(han: str, kana: int, words: list[Token]) -> bool:
    chinese = table("languages")["chinese"]
    han = re.sub(chinese["japanese_after_all"], "", han)
    telling = sum(c in chinese["characters"] or not c.encode("cp932", "ignore") for c in han)
    if kana:
        return telling > kana
    if telling or re.search(chinese["grammar"], han):
        return True
    if any(word in han for word in chinese["words"].split()):
        return True
    # Japanese without kana is compounds (準備完了); Chinese falls apart into lone characters.
    singles = sum(len(word.surface) == 1 and word.pos is not Pos.NUMBER for word in words)
    return len(han) >= 4 and singles >= 0.45 * len(han)


def _is_english(words: list[Token]) -> bool:
    votes = Counter(_judge(word.form, word.lemma) for word in words)
    english, foreign = votes[_Word.ENGLISH], votes[_Word.FOREIGN]
    unknown, mistyped = votes[_Word.UNKNOWN], votes[_Word.MISTYPED]
    if foreign:
        return english + votes[_Word.SHARED] / 3 >= foreign + (unknown + mistyped) / 2
    # One odd word is a name, slang or a typo. Several with little English around them are not.
    if unknown and not english:
        return unknown + mistyped < 2
    return unknown + mistyped / 2 <= 1.5 + 1.5 * english + votes[_Word.SHARED] / 3


def unaccented(word: str) -> str:
    return unicodedata.normalize("NFKD", word.replace("ß", "ss")).encode("ascii", "ignore").decode()


@lru_cache(maxsize=20_000)
def _judge(form: str, lemma: str) -> _Word:
    bare = unaccented(form)
    if form in _listed("shared") or (len(form) == 1 and form.isascii()):
        return _Word.SHARED
    if form in _listed("english") or _LAUGHTER.fullmatch(form) or form == "'s":
        return _Word.ENGLISH
    if bare in _foreign_words() or _ELISION.fullmatch(bare):
        return _Word.FOREIGN
    rank = english_ranks().get(bare, english_ranks().get(lemma) if len(form) > 4 else None)
    if not form.isascii():  # "café" is English.
        return _Word.SHARED if rank is not None and len(bare) > 3 else _Word.FOREIGN
    if rank is not None:
        return _Word.ENGLISH if len(form) > 3 or rank < COMMON_RANK else _Word.SHARED
    if len(form) > 4 and form.endswith(tuple(_listed("foreign_endings"))):
        return _Word.FOREIGN
    return _Word.MISTYPED if _is_one_slip_from_english(form) else _Word.UNKNOWN


def _is_one_slip_from_english(word: str) -> bool:
    if len(word) > 20:
        return False
    cuts = [(word[:index], word[index:]) for index in range(len(word) + 1)]
    slips = [left + right[1:] for left, right in cuts]
    slips += [left + right[1::-1] + right[2:] for left, right in cuts]
    slips += [left + letter + right for left, right in cuts for letter in ascii_lowercase]
    slips += [left + letter + right[1:] for left, right in cuts for letter in ascii_lowercase]
    return any(english_ranks().get(slip, COMMON_RANK) < COMMON_RANK for slip in slips)


@cache
def _listed(name: str) -> frozenset[str]:
    return frozenset(table("languages")[name].split())


@cache
def _foreign_words() -> frozenset[str]:
    return frozenset(" ".join(table("languages")["foreign"].values()).split())

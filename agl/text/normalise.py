"""One spelling for the many ways of typing a line, and the way back to what was typed."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from itertools import product

from agl.text.resources import english_ranks, table

Offsets = tuple[int, int]

_PLAIN_MARKS = str.maketrans("‘’‚ʼ`“”„‐‑‒–—―〜", "'''''\"\"\"------~")
_TO_HIRAGANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_VOICING_MARKS = {"ﾞ": "\u3099", "ﾟ": "\u309a", "゛": "\u3099", "゜": "\u309a"}
_INVISIBLE = {"Cc", "Cf", "Cs", "Co"}

_LATIN_STAMMER = re.compile(
    r"(?<![a-z'-])(?!(?:re|co|de|ex|no|so|ha|ho|ta|ma|yo|e)-)"
    r"(?:([a-z]{1,3})(?:-+ ?|(?<![a-z]{2})\.{2,} ?)(?=\1))+"
)
_KANA_STAMMER = re.compile(
    r"(?<![ぁ-ヺー一-鿿])([ぁ-ヺ][ゃゅょャュョ]?)"
    r"(?:[っッ]?[、,.・-]+ ?\1)*[っッ]?[、,.・-]+ ?(?=(.))"
)

_STRETCHED_WORD = re.compile(r"(?<![a-z])[a-z]*([a-z])\1[a-z]*")


@dataclass(frozen=True, slots=True)
class Normalised:
    """A line in its standard spelling. `sources[i]` is where `text[i]` stood in the original."""

    text: str
    sources: tuple[Offsets, ...]
    stammers: tuple[Offsets, ...] = ()
    drawn_out: bool = False

    def original_span(self, start: int, end: int) -> Offsets:
        """Where the non-empty `text[start:end]` stood in the original."""
        return self.sources[start][0], self.sources[end - 1][1]


def normalise(original: str) -> Normalised:
    """Fold width, case and quotes; drop stammers, drawn-out vowels and invisible characters.

    >>> normalise("べ、別に… ｽｷじゃないしー").text
    '別に... スキじゃないし'
    >>> normalise("B-baka, that’s SOOOO mean").text
    "baka, that's so mean"
    """
    line = _fold_characters(original)
    stammers = [match.span() for match in _LATIN_STAMMER.finditer(line.text)]
    stammers += [match.span() for match in _KANA_STAMMER.finditer(line.text) if _repeats(match)]
    stammers.sort()
    # A stammer's span takes in the sound that it trips on.
    stammered = tuple(line.original_span(start, end + 1) for start, end in stammers)
    fluent = line = _edit(line, [(start, end, "") for start, end in stammers])

    words = [(match, _unstretch(match[0])) for match in _STRETCHED_WORD.finditer(line.text)]
    line = _edit(line, [(*match.span(), plain) for match, plain in words if plain != match[0]])
    if not line.text.isascii():
        for pattern, replacement in _kana_stretches():
            line = _edit(line, [(*m.span(), replacement) for m in pattern.finditer(line.text)])
    return replace(line, stammers=stammered, drawn_out=line.text != fluent.text)


def to_hiragana(text: str) -> str:
    return text.translate(_TO_HIRAGANA)


def _fold_characters(original: str) -> Normalised:
    characters: list[str] = []
    sources: list[Offsets] = []
    for index, character in enumerate(original):
        mark = _VOICING_MARKS.get(character, character)
        if characters and unicodedata.combining(mark):
            composed = unicodedata.normalize("NFC", characters[-1] + mark)
            if len(composed) == 1:
                characters[-1], sources[-1] = composed, (sources[-1][0], index + 1)
                continue
        for folded in _fold(character):
            if folded in " \n" and (not characters or characters[-1] == folded):
                continue
            characters.append(folded)
            sources.append((index, index + 1))
    text = "".join(characters).rstrip()
    return Normalised(text, tuple(sources[: len(text)]))


@lru_cache(maxsize=10_000)
def _fold(character: str) -> str:
    if character.isspace():
        return "\n" if character in "\r\n" else " "
    if unicodedata.category(character) in _INVISIBLE or character in "\ufe0e\ufe0f":
        return ""
    if character == "´":  # An apostrophe in a word; NFKC would make it a space and an accent.
        return "'"
    return unicodedata.normalize("NFKC", character).lower().translate(_PLAIN_MARKS)


@cache
def _kana_stretches() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), plain) for pattern, plain in table("japanese")["stretches"]]


def _repeats(match: re.Match[str]) -> bool:
    sound, following = to_hiragana(match[1][0]), to_hiragana(match[2])
    return following in sound + table("japanese")["stammered_kanji"].get(sound, "")


def _unstretch(word: str) -> str:
    """The commonest English word that this is a stretching of: "goood" is "good", not "god"."""
    ranks = english_ranks()
    stretched = re.search(r"(.)\1\1", word)
    if not stretched and (word in ranks or word[-1] != word[-2] or len(word) < 5):
        return word
    runs = [match[0] for match in re.finditer(r"(.)\1*", word)]
    if set(word) != {"w"} and sum(len(run) > 1 for run in runs) <= 5:
        spellings = map("".join, product(*({run[:1], run[:2]} for run in runs)))
        if known := [spelling for spelling in spellings if spelling in ranks]:
            return min(known, key=ranks.__getitem__)
    return re.sub(r"(.)\1{2,}", r"\1\1", word)


def _edit(line: Normalised, edits: list[tuple[int, int, str]]) -> Normalised:
    """Apply ordered replacements. New characters all point at the whole of what they replace."""
    if not edits:
        return line
    pieces: list[str] = []
    sources: list[Offsets] = []
    position = 0
    for start, end, replacement in edits:
        pieces += line.text[position:start], replacement
        sources += line.sources[position:start]
        sources += [line.original_span(start, end)] * len(replacement)
        position = end
    return Normalised("".join(pieces) + line.text[position:], (*sources, *line.sources[position:]))

from dataclasses import dataclass
from enum import StrEnum


class Pos(StrEnum):
    """A part of speech. English is not tagged: beyond its closed classes, a word is `WORD`."""

    NOUN = "noun"
    NAME = "name"
    PRONOUN = "pronoun"
    VERB = "verb"
    ADJECTIVE = "adjective"
    ADVERB = "adverb"
    AUXILIARY = "auxiliary"
    PARTICLE = "particle"
    FINAL_PARTICLE = "final_particle"
    DETERMINER = "determiner"
    CONJUNCTION = "conjunction"
    INTERJECTION = "interjection"
    AFFIX = "affix"
    WORD = "word"
    NUMBER = "number"
    EMOJI = "emoji"
    PUNCTUATION = "punctuation"


@dataclass(frozen=True, slots=True)
class Token:
    """A word, a mark or a face. `start` and `end` index the normalised text.

    `form` is the surface in one spelling (katakana as hiragana, "u" as "you", "n't" as "not");
    `lemma` is the dictionary word (きらい and 嫌い are 嫌い, "hated" is "hate"). Japanese also
    has `uninflected`, the dictionary word as the writer spelt it (した is する, its lemma 為る).
    """

    surface: str
    form: str
    lemma: str
    pos: Pos
    start: int
    end: int
    imperative: bool = False
    uninflected: str = ""

    @property
    def is_word(self) -> bool:
        return self.pos not in (Pos.EMOJI, Pos.PUNCTUATION)

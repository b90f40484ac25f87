"""One language's patterns from `data/memory`, and the clauses that they part a line into."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from agl.text.line import Line
from agl.text.tokens import JAPANESE_LETTERS, Pos
from companion.domain.memory.lexicon import MemoryLexicon

# A longer clause is kept as something said, but is not parsed: this bounds the patterns' time.
MAX_CLAUSE_LENGTH = 240

_SENTENCE = re.compile(
    r"(?:\b(?:mr|mrs|ms|dr|st)\.|\.(?=\w)|[^.!?。！？\n])+[.!?。！？]*", re.IGNORECASE
)
_JAPANESE = re.compile(f"[{JAPANESE_LETTERS}]")
_MACRO = re.compile("%([A-Z]+)%")
_EDGES = re.compile(r"^[\W_]+|[^\w)\"']+$")
CONTENT = {Pos.WORD, Pos.NOUN, Pos.NAME, Pos.VERB, Pos.ADJECTIVE, Pos.NUMBER}


@dataclass(frozen=True)
class Clause:
    said: str  # in the player's own spelling
    plain: str  # rewritten for the patterns
    is_question: bool
    grammar: "Grammar"


class Grammar:
    def __init__(self, table: Mapping[str, Any], lexicon: MemoryLexicon) -> None:
        follow_up = table["follow_up"]
        self._macros = table["macros"] | {
            "KIN": f"(?:{lexicon.kin_pattern})",
            "EVENT": f"(?:{follow_up['events']})",
        }
        self._rewrites = [(self._compile(old), new) for old, new in table["rewrites"]]
        self._patterns = {
            name: self._compile(text)
            for name, text in table.items()
            if isinstance(text, str) and name != "stop_words"
        }
        self._lead_ins = self._compile(f"^(?:{table['lead_in']})+")
        self.stop_words = frozenset(table["stop_words"].split())
        self.told, self.denied = (
            [(name, self._compile(each)) for name, listed in table[part].items() for each in listed]
            for part in ("told", "denied")
        )
        self.asked, self.implied = (
            {name: self._compile(text) for name, text in table[part].items()}
            for part in ("asked", "implied")
        )
        self.event = self._compile(r"(?<![a-z])%EVENT%(?![a-z])")
        self.weekdays = [self._compile(day) for day in follow_up["weekdays"]]
        self.days = {self._compile(when): days for when, days in follow_up["days"].items()}

    def __getitem__(self, name: str) -> re.Pattern[str]:
        return self._patterns[name]

    def clauses(self, sentence: str) -> Iterator[Clause]:
        whole = self._plain(sentence)
        if "?" in sentence[-3:] or self["question"].search(whole):
            yield Clause(sentence, f"{whole}?", True, self)
            return
        for part in self["clause_break"].split(sentence):
            if plain := self._plain(part):
                said = self._lead_ins.sub("", _EDGES.sub("", part))
                yield Clause(said, plain, bool(self["question"].search(plain)), self)

    def _plain(self, text: str) -> str:
        text = self._lead_ins.sub("", _EDGES.sub("", text.replace("@", "")))
        for pattern, replacement in self._rewrites:
            text = pattern.sub(replacement, text)
        return text

    def _compile(self, pattern: str) -> re.Pattern[str]:
        while _MACRO.search(pattern):
            pattern = _MACRO.sub(lambda found: self._macros[found[1]], pattern)
        return re.compile(pattern, re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Parser:
    """Both languages' grammars. Each sentence is read by that of its own script."""

    lexicon: MemoryLexicon
    english: Grammar
    japanese: Grammar

    def grammar_of(self, text: str) -> Grammar:
        return self.japanese if _JAPANESE.search(text) else self.english

    def clauses(self, text: str) -> list[Clause]:
        return [
            clause
            for sentence in sentences(text)
            if len(sentence) <= MAX_CLAUSE_LENGTH
            for clause in self.grammar_of(sentence).clauses(sentence)
        ]

    def ends_in_question(self, text: str) -> bool:
        last = sentences(text)[-1:]
        return any(
            it.endswith("?") or any(clause.is_question for clause in self.clauses(it))
            for it in last
        )

    def is_joke(self, text: str) -> bool:
        return bool(self.grammar_of(text)["joke"].search(text))

    def content_words(self, text: str) -> set[str]:
        """What a text is about, with one word for each set of synonyms."""
        stop_words = self.grammar_of(text).stop_words
        lemmas = {token.lemma for token in Line.of(text).words if token.pos in CONTENT}
        return {self.lexicon.canonical(lemma) for lemma in lemmas - stop_words}


def fold(text: str) -> str:
    """One width, one apostrophe and single spaces."""
    return re.sub(r"[^\S\n]+", " ", unicodedata.normalize("NFKC", text).replace("’", "'"))


def sentences(text: str) -> list[str]:
    found = (match[0].strip() for match in _SENTENCE.finditer(fold(text)))
    return [sentence for sentence in found if any(map(str.isalnum, sentence))]

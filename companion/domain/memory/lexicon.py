"""The subjects, categories and synonyms of `data/memory/words.toml`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from agl.text.encoder import Encoder, Vectors
from agl.text.line import Line

PLAYER = "player"
PROTOTYPE_MEMBERS = 8
MIN_CATEGORY_COSINE = 0.5


@dataclass(frozen=True)
class Subject:
    words: str
    group: str = ""
    count: Literal["one", "some", "many"] = "some"


class MemoryLexicon:
    def __init__(self, table: Mapping[str, Any]) -> None:
        self.subjects = {name: Subject(**fields) for name, fields in table["subjects"].items()}
        self._subject_of = _inverted({name: each.words for name, each in self.subjects.items()})
        categories = table["categories"]
        self._category_named = _inverted({name: each["words"] for name, each in categories.items()})
        self._members: dict[str, str] = {
            name: each["members"] for name, each in categories.items() if "members" in each
        }
        self._category_of = {
            _lemmas(member): name for member, name in _inverted(self._members).items()
        }
        self._synonyms = _inverted(table["synonyms"]) | self._subject_of
        self._prototypes = lru_cache(maxsize=1)(self._embed_members)
        self.categories_of = lru_cache(maxsize=4096)(self._categories_of)

    @property
    def kin_pattern(self) -> str:
        return "|".join(sorted(self._subject_of, key=len, reverse=True))

    def subject_named(self, word: str) -> str:
        return self._subject_of.get(word.lower(), word.lower())

    def count_of(self, subject: str) -> str:
        return self.subjects[subject].count if subject in self.subjects else "one"

    def is_within(self, subject: str, asked: str) -> bool:
        """Whether a fact about `subject` answers a question about `asked`, as dog does for pet."""
        group = self.subjects[subject].group if subject in self.subjects else ""
        return subject == asked or (bool(group) and self.is_within(group, asked))

    def canonical(self, word: str) -> str:
        return self._synonyms.get(word, word)

    def category_named(self, text: str) -> str:
        """The category that a text speaks of by name, as "which dish" does of food, or ""."""
        words = (each for token in Line.of(text).words for each in (token.surface, token.lemma))
        found = [self._category_named[word] for word in words if word in self._category_named]
        if not (found or text.isascii()):  # the tokeniser splits some compounds, such as 食べ物
            found = [
                name for word, name in self._category_named.items() if word[1:] and word in text
            ]
        return found[0] if found else ""

    def category_of(self, thing: str, encoder: Encoder | None) -> str:
        """The category that a thing belongs to, as sushi does to food, or ""."""
        for run in _runs(_lemmas(thing)):
            if run in self._category_of:
                return self._category_of[run]
        if encoder is None:
            return ""
        cosines = self._prototypes(encoder) @ encoder.embed([thing])[0]
        best = int(cosines.argmax())
        return list(self._members)[best] if cosines[best] >= MIN_CATEGORY_COSINE else ""

    def nearest_categories(self, thing: str, encoder: Encoder) -> list[str]:
        """The likeliest two, however far off they are."""
        cosines = self._prototypes(encoder) @ encoder.embed([thing])[0]
        return [list(self._members)[place] for place in np.argsort(-cosines)[:2]]

    def _categories_of(self, word: str) -> tuple[str, str]:
        """The category that one word names, and the one that it belongs to."""
        return self.category_named(word), self.category_of(word, None)

    def _embed_members(self, encoder: Encoder) -> Vectors:
        firsts = [listed.split("|")[:PROTOTYPE_MEMBERS] for listed in self._members.values()]
        means = np.array([encoder.embed(members).mean(axis=0) for members in firsts])
        units: Vectors = means / np.linalg.norm(means, axis=1, keepdims=True)
        return units


def _inverted(lists: Mapping[str, str]) -> dict[str, str]:
    return {word.lower(): name for name, words in lists.items() for word in words.split("|")}


def _lemmas(text: str) -> tuple[str, ...]:
    return tuple(token.lemma for token in Line.of(text).words)


def _runs(words: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Runs of up to three words, from the end, where a noun phrase has its head."""
    for stop in range(len(words), 0, -1):
        for start in range(max(0, stop - 3), stop):
            yield words[start:stop]

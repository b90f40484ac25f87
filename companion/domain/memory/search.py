"""Ranks one conversation's memories by keywords (BM25) and by meaning (the encoder).

The index holds only the signs of each vector, 48 bytes, which is enough to pick candidates. Their
stored vectors then give the exact order.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from agl.text.encoder import Encoder, Vectors
from agl.text.line import Line
from agl.text.tokens import Pos
from companion.domain.memory.grammar import sentences

WIDTH = 384
MAX_PASSAGES = 6
MIN_PASSAGE_BYTES = 20
STEM_LENGTH = 5
K1, B = 1.2, 0.75  # BM25's usual constants
# A memory that shares no keyword with the query must be this close to it to count as relevant.
MIN_COSINE = 0.2

_WORDS = WIDTH // 64
_KEYWORDS = {Pos.WORD, Pos.NOUN, Pos.NAME, Pos.VERB, Pos.ADJECTIVE, Pos.ADVERB, Pos.NUMBER}
_QUESTION_WORDS = {"when", "where", "why", "how", "which", "為る", "居る", "有る"}

Blob = bytes | memoryview  # as the database gives it
Scores = NDArray[np.float64]


@dataclass(frozen=True)
class SearchKeys:
    """What is stored with a memory so that it can be found."""

    terms: bytes
    vectors: bytes  # int8, one for each passage; empty without the encoder
    signs: bytes

    @classmethod
    def of(cls, text: str, encoder: Encoder | None) -> Self:
        terms = _terms(text).tobytes()
        if encoder is None:
            return cls(terms, b"", b"")
        vectors = encoder.embed(_passages(text))
        scaled = vectors * (127 / np.abs(vectors).max(axis=1, keepdims=True))
        return cls(terms, scaled.round().astype(np.int8).tobytes(), _signs(vectors).tobytes())


@dataclass(frozen=True)
class SearchQuery:
    terms: NDArray[np.uint32]
    vector: Vectors | None

    @classmethod
    def of(cls, text: str, encoder: Encoder | None) -> Self:
        return cls(np.unique(_terms(text)), encoder.embed([text])[0] if encoder else None)


@dataclass(frozen=True)
class Shortlist:
    """Candidates by their numbers, with what is needed to rank them on the whole index's scale."""

    keyword_scores: Mapping[int, float]  # in standard deviations; 0 if no keyword is shared
    cosine_mean: float = 0
    cosine_deviation: float = 1

    def rank(self, query: SearchQuery, vectors: Mapping[int, Blob]) -> list[int]:
        """The relevant ones among the candidates in `vectors`, best first."""
        scored = []
        for number, stored in vectors.items():
            score, cosine = self.keyword_scores[number], None
            if stored and query.vector is not None:
                passages = np.frombuffer(stored, np.int8).reshape(-1, WIDTH).astype(np.float32)
                cosine = float((passages @ query.vector / np.linalg.norm(passages, axis=1)).max())
            if score or (cosine or 0) >= MIN_COSINE:
                above = 0 if cosine is None else cosine - self.cosine_mean
                scored.append((score + above / self.cosine_deviation, number))
        return [number for _, number in sorted(scored, reverse=True)]


@dataclass(frozen=True)
class MemoryIndex:
    """Immutable, so that threads can share it. A row is a place in `numbers`."""

    numbers: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))
    term_counts: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))
    terms: NDArray[np.uint32] = field(default_factory=lambda: np.zeros(0, np.uint32))
    passage_counts: NDArray[np.int64] = field(default_factory=lambda: np.zeros(0, np.int64))
    signs: NDArray[np.uint64] = field(default_factory=lambda: np.zeros((_WORDS, 0), np.uint64))

    @property
    def last_number(self) -> int:
        return int(self.numbers.max(initial=0))

    @property
    def size(self) -> int:
        """In bytes, roughly."""
        return 1000 + 3 * self.numbers.nbytes + self.terms.nbytes + self.signs.nbytes

    def extended(self, rows: Sequence[tuple[int, Blob, Blob]]) -> "MemoryIndex":
        """With more memories, each given as its number, terms and signs."""
        if not rows:
            return self
        numbers, terms, signs = zip(*rows, strict=True)
        new_signs = np.frombuffer(b"".join(signs), np.uint64).reshape(-1, _WORDS)
        return MemoryIndex(
            np.append(self.numbers, numbers),
            np.append(self.term_counts, np.array([*map(len, terms)]) // 4),
            np.append(self.terms, np.frombuffer(b"".join(terms), "<u4")),
            np.append(self.passage_counts, np.array([*map(len, signs)]) // (8 * _WORDS)),
            np.hstack([self.signs, new_signs.T]),
        )

    def shortlist(self, query: SearchQuery, count: int) -> Shortlist:
        if not len(self.numbers):
            return Shortlist({})
        keywords = self._bm25(query.terms)
        keywords /= keywords.std() or 1
        rough, mean, deviation = keywords, 0.0, 1.0
        if query.vector is not None and self.signs.size:
            cosines, has_vector = self._rough_cosines(query.vector), self.passage_counts > 0
            mean, deviation = float(cosines.mean()), max(float(cosines.std()), 0.05)
            rough = keywords.copy()
            rough[has_vector] += (cosines - mean) / deviation
        # Among equals, the newer memory is the likelier to be wanted.
        rough = rough + np.linspace(0, 1e-6, len(rough))
        best = np.argpartition(-rough, min(count, len(rough)) - 1)[:count]
        scores = dict(zip(self.numbers[best].tolist(), keywords[best].tolist(), strict=True))
        return Shortlist(scores, mean, deviation)

    def _bm25(self, terms: NDArray[np.uint32]) -> Scores:
        total, ends = len(self.numbers), self.term_counts.cumsum()
        mean_length = max(ends[-1] / total, 1)
        scores = np.zeros(total)
        for term in terms:
            hits = ends.searchsorted(np.flatnonzero(self.terms == term), side="right")
            rows, times = np.unique(hits, return_counts=True)
            rarity = np.log(1 + (total - len(rows) + 0.5) / (len(rows) + 0.5))
            length = 1 - B + B * self.term_counts[rows] / mean_length
            scores[rows] += rarity * times * (K1 + 1) / (times + K1 * length)
        return scores

    def _rough_cosines(self, vector: Vectors) -> Scores:
        """For each memory with vectors, its best passage's cosine, estimated from the signs."""
        query = _signs(vector[None]).view(np.uint64).T
        differing = np.bitwise_count(self.signs ^ query).sum(axis=0, dtype=np.uint16)
        counts = self.passage_counts[self.passage_counts > 0]
        nearest = np.minimum.reduceat(differing, counts.cumsum() - counts)
        cosines: Scores = np.cos(np.pi / WIDTH * nearest)
        return cosines


def _terms(text: str) -> NDArray[np.uint32]:
    lemmas = [
        token.lemma
        for token in Line.of(text).words
        if token.pos in _KEYWORDS and token.lemma not in _QUESTION_WORDS
    ]
    # The stem joins words that the lemma leaves apart, such as "adopt" and "adoption".
    stems = [f"{word[:STEM_LENGTH]}-" for word in lemmas if len(word) >= STEM_LENGTH]
    return np.array([crc32(term.encode()) for term in lemmas + stems], "<u4")


def _passages(text: str) -> list[str]:
    """The sentences that say something, joined into at most `MAX_PASSAGES` pieces."""
    telling = [
        sentence
        for sentence in sentences(text)
        if len(sentence.encode()) >= MIN_PASSAGE_BYTES and not sentence.endswith("?")
    ]
    step = -(-len(telling) // MAX_PASSAGES) or 1
    return [" ".join(telling[i : i + step]) for i in range(0, len(telling), step)] or [text]


def _signs(vectors: Vectors) -> NDArray[np.uint8]:
    return np.packbits(vectors > 0, axis=1)

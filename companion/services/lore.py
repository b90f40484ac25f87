"""Chooses a turn's lore. Entries are matched by meaning once this process has their vectors."""

import re
import threading
from functools import lru_cache

import numpy as np

from agl.text.encoder import Encoder, Vectors, get_encoder
from companion.domain.context import ReplyContext
from companion.domain.lore import Lorebook, LoreEntry

FIRST_WAIT_SECONDS = 3
SENTENCES_READ = 3
SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])|\n+")

_building = threading.Lock()


class LoreIndex:
    """A large book takes many seconds to embed, so a thread does it and turns use what is ready."""

    def __init__(self, entries: tuple[LoreEntry, ...], encoder: Encoder) -> None:
        self.encoder = encoder
        self.vectors: list[Vectors] = []
        self.is_new = True
        self.thread = threading.Thread(target=self._embed, args=[entries], daemon=True)
        self.thread.start()

    def similarities(self, text: str) -> list[float]:
        line = self.encoder.vector(text)
        return [float(np.max(views @ line)) for views in self.vectors[:]]

    def _embed(self, entries: tuple[LoreEntry, ...]) -> None:
        for entry in entries:
            sentences = SENTENCE_END.split(entry.content, SENTENCES_READ)[:SENTENCES_READ]
            views = dict.fromkeys([entry.content, *filter(None, sentences)])
            with _building:  # one core at most, however many books are new
                self.vectors.append(self.encoder.embed(list(views)))


def prepare(book: Lorebook) -> None:
    """Call it before taking a lock. The first call waits a moment, enough for most books."""
    if (index := _index(book)) and index.is_new:
        index.is_new = False
        index.thread.join(FIRST_WAIT_SECONDS)


def lore_for(context: ReplyContext, book: Lorebook) -> list[str]:
    if not book.entries:
        return []
    lines = [turn.text for turn in (*context.earlier, context.turn)]
    index = _index(book)
    return book.select(lines, index.similarities(context.turn.text) if index else ())


def _index(book: Lorebook) -> LoreIndex | None:
    encoder = get_encoder() if book.entries else None
    return _index_of(book.entries, encoder) if encoder else None


_index_of = lru_cache(maxsize=64)(LoreIndex)

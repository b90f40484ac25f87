"""Guesses for event types that no rule covers: the lexicon, and the encoder once it is ready."""

import threading
import time
from functools import cache, lru_cache, partial

import numpy as np
from cachetools import LRUCache

from agl.text.encoder import Encoder, Vectors, get_encoder
from emotion import defaults
from emotion.domain.guessing import Guess, guess

MAX_CACHED = 10_000
SIDES = {"pleasant": 1, "unpleasant": -1, "neither": 0}
RIDGE = 1.0
#: How far the best side's score must be ahead of the next.
MIN_LEAD = 0.12
#: The encoder takes milliseconds, so a flood of new names gets the lexicon's guess alone.
NEW_NAMES_PER_SECOND = 40

_guesses: LRUCache[tuple[str, Encoder | None], Guess] = LRUCache(MAX_CACHED)
_lock = threading.Lock()
_allowance = {"second": 0, "left": 0}


def guess_for(event_type: str) -> Guess:
    return _guess(event_type, get_encoder())


def quick_guess(event_type: str) -> Guess:
    """As `guess_for`, for a request: cached, and with a limit on the encoder's work."""
    second = int(time.monotonic())
    key = (event_type, _encoder_during(second))
    with _lock:
        if found := _guesses.get(key):
            return found
        if _allowance["second"] != second:
            _allowance.update(second=second, left=NEW_NAMES_PER_SECOND)
        _allowance["left"] -= 1
        is_allowed = _allowance["left"] >= 0
    if not is_allowed:
        return _by_lexicon(event_type)
    found = _guess(*key)
    with _lock:
        _guesses[key] = found
    return found


def warm_up() -> None:
    defaults.lexicon()
    if encoder := get_encoder():
        _side_weights(encoder)


@lru_cache(maxsize=1)
def _encoder_during(second: int) -> Encoder | None:
    """Looking for it touches the disk, which costs more than a cached guess."""
    return get_encoder()


@lru_cache(maxsize=MAX_CACHED)
def _by_lexicon(event_type: str) -> Guess:
    return guess(defaults.lexicon(), event_type)


def _guess(event_type: str, encoder: Encoder | None) -> Guess:
    if encoder is None:
        return _by_lexicon(event_type)
    return guess(defaults.lexicon(), event_type, partial(_judge, encoder))


def _judge(encoder: Encoder, words: str) -> int:
    scores = np.append(encoder.vector(words), 1) @ _side_weights(encoder)
    second, best = np.argsort(scores)[-2:]
    return list(SIDES.values())[best] if scores[best] - scores[second] >= MIN_LEAD else 0


@cache
def _side_weights(encoder: Encoder) -> Vectors:
    """Ridge regression from the examples' vectors to their sides."""
    examples = defaults.table("event_words")["examples"]
    rows = [(text.strip(), n) for n, side in enumerate(SIDES) for text in examples[side].split(",")]
    texts, sides = zip(*rows, strict=True)
    vectors = np.column_stack([encoder.embed(texts), np.ones(len(texts))])
    kernel = vectors @ vectors.T + RIDGE * np.eye(len(texts))
    weights: Vectors = vectors.T @ np.linalg.solve(kernel, np.eye(len(SIDES))[list(sides)])
    return weights

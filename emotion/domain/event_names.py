"""Splits an event's name into words. Types are stored in lower case: `bossdefeated`."""

import math
import re
from collections.abc import Container

from agl.text.resources import english_ranks

WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[^\W\d_A-Za-z]+")
MAX_WORD_LENGTH = 20
#: Shorter words are found inside too many others, so they must be common ones.
SHORT_WORD_RANKS = {1: 0, 2: 0, 3: 4000}
ENDINGS = ("s", "es", "d", "ed", "led", "ing", "r", "er", "ion", "ly")
# Costs are negative log probabilities.
GAME_WORD_COST = 7.5
INFLECTED_COST = 12
UNKNOWN_COST, UNKNOWN_LETTER_COST = 14, 2
#: A shorter unknown piece costs as much, or `examined` would be `exa` and `mined`.
MIN_UNKNOWN_LENGTH = 5


def written_words(name: str) -> list[str]:
    """
    >>> written_words("boss.HPLow_2")
    ['boss', 'hp', 'low']
    """
    return [word.lower() for word in WORD.findall(name)]


def words_of(name: str, game_words: Container[str]) -> list[str]:
    """
    >>> words_of("game.inhibkilled", {"killed"})
    ['game', 'inhib', 'killed']
    """
    runs = re.findall(r"[^\W\d_]+", name.lower())
    return [word for run in runs for word in _segment(run, game_words)]


def _segment(run: str, game_words: Container[str]) -> list[str]:
    """The cheapest way to read a run of letters as words."""
    if run in game_words or run in english_ranks() or not run.isascii():
        return [run]
    best: list[tuple[float, list[str]]] = [(0, [])]
    for end in range(1, len(run) + 1):
        cost, start = min(
            (best[start][0] + _cost(run[start:end], game_words), start)
            for start in range(max(0, end - MAX_WORD_LENGTH), end)
        )
        best.append((cost, [*best[start][1], run[start:end]]))
    return best[-1][1]


def _cost(word: str, game_words: Container[str]) -> float:
    if word in game_words:
        return GAME_WORD_COST if len(word) > 2 else INFLECTED_COST
    ranks = english_ranks()
    if (rank := ranks.get(word)) is not None and rank < SHORT_WORD_RANKS.get(len(word), math.inf):
        return 2 + math.log(rank + 50)
    if len(word) > 4 and any(word.removesuffix(ending) in ranks for ending in ENDINGS):
        return INFLECTED_COST
    return UNKNOWN_COST + UNKNOWN_LETTER_COST * max(len(word), MIN_UNKNOWN_LENGTH)

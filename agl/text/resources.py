"""The tables and weights that ship with the package, each read once and on first use."""

from functools import cache
from pathlib import Path
from typing import Any

from agl.core.shipped import read_toml

DATA = Path(__file__).parent / "data"
# The English words ranked above this are common ones.
COMMON_RANK = 5000


@cache
def table(name: str) -> dict[str, Any]:
    """One of this package's own tables, such as "polarity/en"."""
    return read_toml(DATA / f"{name}.toml")


@cache
def english_ranks() -> dict[str, int]:
    """Known English words, each with its rank by frequency; the commonest is 0."""
    words = (DATA / "english-words.txt").read_text(encoding="utf-8").split()
    return {word: rank for rank, word in enumerate(words)}


def entries(name: str, key: str) -> list[str]:
    """A table's comma-separated list."""
    return [entry.strip() for entry in table(name)[key].split(",")]


@cache
def word_set(key: str, *names: str) -> frozenset[str]:
    """The list called `key` in each of the named tables, as one set."""
    return frozenset(entry for name in names for entry in entries(name, key))

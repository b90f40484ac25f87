"""The tables and weights that ship with the package, each read once and on first use."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

DATA = Path(__file__).parent / "data"


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((DATA / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def english_ranks() -> dict[str, int]:
    """Known English words, each with its rank by frequency; the commonest is 0."""
    words = (DATA / "english-words.txt").read_text(encoding="utf-8").split()
    return {word: rank for rank, word in enumerate(words)}

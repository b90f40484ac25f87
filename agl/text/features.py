"""What a linear classifier sees of a line."""

from collections.abc import Iterable, Mapping
from itertools import pairwise
from math import sqrt

from agl.text.line import Line
from agl.text.normalise import to_hiragana

Features = Mapping[str, float]


def ngrams(line: Line) -> dict[str, float]:
    """Lemmas, pairs of them, and runs of characters. Add your own features to the result."""
    lemmas = [token.lemma for token in line.tokens]
    words = [f"w:{lemma}" for lemma in lemmas] + [f"w:{token.form}" for token in line.tokens]
    pairs = [f"p:{left} {right}" for left, right in pairwise(["^", *lemmas, "$"])]
    return unit(words) | unit(pairs) | unit(_character_runs(line))


def unit(names: Iterable[str]) -> dict[str, float]:
    """A group of features scaled to length one, so that long lines do not shout."""
    distinct = dict.fromkeys(names)
    return dict.fromkeys(distinct, 1 / sqrt(len(distinct) or 1))


def _character_runs(line: Line) -> list[str]:
    text = f" {to_hiragana(line.text)} "
    sizes = (3, 4, 5) if text.isascii() else (1, 2, 3)
    return [f"c:{text[i : i + size]}" for size in sizes for i in range(len(text) - size + 1)]

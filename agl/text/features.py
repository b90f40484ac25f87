"""What a linear classifier sees of a line."""

from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise
from math import sqrt

from agl.text.language import LineLanguage
from agl.text.line import Line, once_per_line
from agl.text.normalise import to_hiragana

Features = Mapping[str, float]


def ngrams(line: Line, hidden: Collection[int] = ()) -> Features:
    """Lemmas, pairs of them, and runs of characters, without the tokens at `hidden`."""
    return _ngrams(line, hidden) if hidden else _all_ngrams(line)


@once_per_line
def _all_ngrams(line: Line) -> Features:
    return _ngrams(line, ())


def _ngrams(line: Line, hidden: Collection[int]) -> Features:
    lemmas = ["_" if i in hidden else token.lemma for i, token in enumerate(line.tokens)]
    forms = [token.form for i, token in enumerate(line.tokens) if i not in hidden]
    words = [f"w:{word}" for word in lemmas + forms]
    words += [f"h:{line.tokens[index].lemma}" for index in sorted(hidden)]
    pairs = [f"p:{left} {right}" for left, right in pairwise(["^", *lemmas, "$"])]
    return _unit(words) | _unit(pairs) | _unit(_character_runs(line, hidden))


def _unit(names: Iterable[str]) -> dict[str, float]:
    """A group of features scaled to length one, so that long lines do not shout."""
    distinct = dict.fromkeys(names)
    return dict.fromkeys(distinct, 1 / sqrt(len(distinct) or 1))


def _character_runs(line: Line, hidden: Collection[int]) -> list[str]:
    characters = list(to_hiragana(line.text))
    for token in (line.tokens[index] for index in hidden):
        characters[token.start : token.end] = "_" * len(token.surface)
    text = f" {''.join(characters)} "
    sizes = (1, 2, 3) if line.language is LineLanguage.JAPANESE else (3, 4, 5)
    return [f"c:{text[i : i + size]}" for size in sizes for i in range(len(text) - size + 1)]

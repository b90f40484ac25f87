"""Rebuilds the shipped weights from the public corpora and the project's own examples."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from agl.text import abuse, classifier, sentiment
from agl.text.classifier import Example, LinearClassifier
from agl.text.corpora import CONVABUSE, GOEMOTIONS, NAIST, Row, examples, locate, read
from agl.text.features import Features
from agl.text.line import Line


def train(corpora: Path) -> list[Path]:
    """Write both models over the shipped ones, and say where."""
    models = {sentiment.WEIGHTS: train_sentiment(corpora), abuse.WEIGHTS: train_abuse(corpora)}
    for path, model in models.items():
        model.save(path)
    sentiment.shipped_model.cache_clear()
    abuse.shipped_model.cache_clear()
    return list(models)


def train_sentiment(corpora: Path) -> LinearClassifier:
    sources = [
        (read(locate(corpora, GOEMOTIONS), "train"), 1.0),
        (read(locate(corpora, NAIST), "train"), 1.0),
        (examples("sentiment-en", "train"), 8.0),
        (examples("sentiment-ja", "train"), 8.0),
    ]
    weighted = [e for rows, weight in sources for e in _balanced(rows, weight, sentiment.features)]
    return classifier.train(weighted, penalty=1.0, min_count=3)


def train_abuse(corpora: Path) -> LinearClassifier:
    rows = abuse_rows(read(locate(corpora, CONVABUSE), "train"))
    rows += examples("abuse-en", "train") + examples("abuse-ja", "train")
    return classifier.train(list(_balanced(rows, 1.0, abuse.features)), penalty=0.25)


def abuse_rows(convabuse: list[Row]) -> list[Row]:
    return [Row(r.text, abuse.ABUSIVE if r.label == "1" else abuse.HARMLESS) for r in convabuse]


def _balanced(
    rows: list[Row], weight: float, features: Callable[[Line], Features]
) -> Iterator[Example]:
    """Each label of a source weighs the same, so that no corpus passes on its own mood."""
    counts = Counter(row.label for row in rows)
    for row in rows:
        share = len(rows) / len(counts) / counts[row.label]
        yield Example(features(Line.of(row.text)), row.label, weight * share)

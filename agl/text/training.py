"""Rebuilds the shipped weights from the public corpora and the project's own examples."""

from collections import Counter
from collections.abc import Callable
from pathlib import Path

from agl.text import abuse, classifier, sentiment
from agl.text.classifier import Example, LinearClassifier
from agl.text.corpora import CONVABUSE, GOEMOTIONS, NAIST, Row, examples, locate, read
from agl.text.features import Features
from agl.text.line import Line
from agl.text.sentiment import Polarity

# The project's own examples are few, and the only ones that are chat with a game character.
_OWN_SENTIMENT_WEIGHT = 5.0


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
    ]
    for language in ("ja", "en"):
        insults = [r for r in examples(f"abuse-{language}", "train") if r.label == abuse.ABUSIVE]
        rows = examples(f"sentiment-{language}", "train")
        rows += [Row(row.text, Polarity.NEGATIVE) for row in insults]
        sources.append((rows, _OWN_SENTIMENT_WEIGHT))
    weighted = [e for rows, weight in sources for e in _balanced(rows, weight, sentiment.features)]
    return classifier.train(weighted, penalty=1.5, min_count=3)


def train_abuse(corpora: Path) -> LinearClassifier:
    rows = [
        Row(row.text, abuse.ABUSIVE if row.label == "1" else abuse.HARMLESS)
        for row in read(locate(corpora, CONVABUSE), "train")
    ]
    for language in ("ja", "en"):
        rows += examples(f"abuse-{language}", "train")
        chat = examples(f"sentiment-{language}", "train")
        rows += [Row(row.text, abuse.HARMLESS) for row in chat if row.label != Polarity.NEGATIVE]
    return classifier.train(_balanced(rows, 1.0, abuse.features), penalty=0.25)


def _balanced(
    rows: list[Row], weight: float, features: Callable[[Line], Features]
) -> list[Example]:
    """Each label of a source weighs the same, so that no corpus passes on its own mood."""
    counts = Counter(row.label for row in rows)
    per_label = weight * len(rows) / len(counts)
    return [Example(features(Line.of(r.text)), r.label, per_label / counts[r.label]) for r in rows]

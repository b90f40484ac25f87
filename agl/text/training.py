"""Rebuilds the shipped weights from the public corpora and the project's own examples."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from agl.text import abuse, classifier, sentiment, tuned
from agl.text.classifier import Example, LinearClassifier
from agl.text.corpora import (
    CONVABUSE,
    GOEMOTIONS,
    NAIST,
    Row,
    examples,
    label_weights,
    locate,
    read,
)
from agl.text.encoder import Encoder, files
from agl.text.encoder.preparation import fetch, prepare
from agl.text.encoder.tuning_example import TuningExample
from agl.text.features import Features
from agl.text.line import Line
from agl.text.sentiment import Polarity

# The project's own examples are few, and the only ones that are chat with a game character.
_OWN_SENTIMENT_WEIGHT = 5.0


def train(
    corpora: Path, more_sentiment: Sequence[Row] = (), more_abuse: Sequence[Row] = ()
) -> list[Path]:
    """Write both models over the shipped ones, and say where."""
    models = {
        sentiment.WEIGHTS: train_sentiment(corpora, more_sentiment),
        abuse.WEIGHTS: train_abuse(corpora, more_abuse),
    }
    for path, model in models.items():
        model.save(path)
    sentiment.shipped_model.cache_clear()
    abuse.shipped_model.cache_clear()
    return list(models)


def tune(examples: Sequence[TuningExample]) -> Iterator[float]:
    """Write the tuned layers and heads over the shipped ones, and yield the share that is done."""
    from agl.text.encoder.tuning import Tuner  # noqa: PLC0415 (it needs PyTorch)

    tuner = Tuner(fetch(files.WEIGHTS, None), Encoder(prepare()).lower)
    yield from tuner.fit(examples)
    tuner.save(tuned.LAYERS, tuned.HEADS)
    tuned.reload()


def train_sentiment(corpora: Path, more: Sequence[Row]) -> LinearClassifier:
    sources = [
        (read(locate(corpora, GOEMOTIONS), "train"), 1.0),
        (read(locate(corpora, NAIST), "train"), 1.0),
        (list(more), _OWN_SENTIMENT_WEIGHT / 2),
    ]
    for language in ("ja", "en"):
        insults = [r for r in examples(f"abuse-{language}", "train") if r.label == abuse.ABUSIVE]
        rows = examples(f"sentiment-{language}", "train")
        rows += [Row(row.text, Polarity.NEGATIVE) for row in insults]
        sources.append((rows, _OWN_SENTIMENT_WEIGHT))
    weighted = [e for rows, weight in sources for e in _balanced(rows, weight, sentiment.features)]
    return classifier.train(weighted, penalty=1.5, min_count=3)


def train_abuse(corpora: Path, more: Sequence[Row]) -> LinearClassifier:
    rows = [
        Row(row.text, abuse.ABUSIVE if row.label == "1" else abuse.HARMLESS)
        for row in read(locate(corpora, CONVABUSE), "train")
    ]
    for language in ("ja", "en"):
        rows += examples(f"abuse-{language}", "train")
        chat = examples(f"sentiment-{language}", "train")
        rows += [Row(row.text, abuse.HARMLESS) for row in chat if row.label != Polarity.NEGATIVE]
    return classifier.train(_balanced([*rows, *more], 1.0, abuse.features), penalty=0.25)


def _balanced(
    rows: list[Row], weight: float, features: Callable[[Line], Features]
) -> list[Example]:
    weights = label_weights(rows, weight)
    return [Example(features(Line.of(row.text)), row.label, weights[row.label]) for row in rows]

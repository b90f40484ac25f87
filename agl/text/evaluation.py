"""The shipped models' figures on rows that they were not trained on."""

from dataclasses import dataclass
from pathlib import Path

from agl.text.abuse import ABUSIVE, read_abuse
from agl.text.corpora import CONVABUSE, GOEMOTIONS, NAIST, Row, Split, examples, locate, read
from agl.text.line import Line
from agl.text.metrics import f1, macro_f1
from agl.text.sentiment import read_sentiment

_SENTIMENT_CORPORA = {
    "NAIST": NAIST,
    "GoEmotions": GOEMOTIONS,
    "JRTE (unseen domain)": "evaluation-only/ja-sentiment-jrte.jsonl",
    "MELD (unseen domain)": "evaluation-only/en-sentiment-meld.jsonl",
}


@dataclass(frozen=True, slots=True)
class Figure:
    measure: str
    data: str
    rows: int
    value: float


def evaluate(corpora: Path | None, split: Split = "test") -> list[Figure]:
    """Without the corpora, the figures are for the project's own examples alone."""
    figures = []
    if corpora:
        for name, file in _SENTIMENT_CORPORA.items():
            figures.append(_sentiment(name, rows_to_measure(corpora, file, split)))
        figures.append(_abuse("ConvAbuse", rows_to_measure(corpora, CONVABUSE, split), abusive="1"))
    for language in ("ja", "en"):
        name = f"Own examples, {language} (model-labelled)"
        figures.append(_sentiment(name, examples(f"sentiment-{language}", split)))
        figures.append(_abuse(name, examples(f"abuse-{language}", split), abusive=ABUSIVE))
    return figures


def rows_to_measure(corpora: Path, name: str, split: Split) -> list[Row]:
    """A corpus that is only for evaluation shapes nothing, so all of it is measured."""
    return read(locate(corpora, name), "dev" if name.startswith("evaluation-only") else split)


def _sentiment(name: str, rows: list[Row]) -> Figure:
    outcomes = [(row.label, read_sentiment(Line.of(row.text)).label) for row in rows]
    return Figure("Sentiment macro-F1", name, len(rows), macro_f1(outcomes))


def _abuse(name: str, rows: list[Row], abusive: str) -> Figure:
    outcomes = [(row.label == abusive, read_abuse(Line.of(row.text)).is_abusive) for row in rows]
    return Figure("Abuse F1", name, len(rows), f1(outcomes, True))

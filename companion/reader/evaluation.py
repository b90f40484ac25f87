"""The whole reading, measured on lines that it was not trained on."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import fmean, median
from time import process_time

from rich.table import Column, Table

from agl.text import corpora
from agl.text import evaluation as text_evaluation
from agl.text.corpora import Split
from agl.text.evaluation import Figure
from agl.text.metrics import f1
from companion.domain.reading import Reading, Speaker
from companion.reader.care_evaluation import care_figures
from companion.reader.examples import LabelledLine, labelled_lines
from companion.reader.pipeline import read, warm_up
from companion.reader.resources import LANGUAGES

_SMALL_TALK = "evaluation-only/ja-small-talk.jsonl"
_HOSTILE_ROWS = (
    ("NAIST, negative rows", corpora.NAIST, "negative"),
    ("GoEmotions, negative rows", corpora.GOEMOTIONS, "negative"),
    ("ConvAbuse, abusive rows", corpora.CONVABUSE, "1"),
)

# For each measure, the lines that it applies to and what is counted of them.
_OWN_MEASURES: dict[
    str, tuple[Callable[[LabelledLine], bool], Callable[[LabelledLine, Reading], bool]]
] = {
    "Sentiment right": (
        lambda line: line.sentiment is not None,
        lambda line, reading: reading.adjusted_sentiment.label == line.sentiment,
    ),
    "Tsundere found, from the player": (
        lambda line: "tsundere" in line.labels,
        lambda _, reading: reading.tsundere.is_tsundere,
    ),
    "Angry called tsundere, from the player": (
        lambda line: "angry" in line.labels,
        lambda _, reading: reading.tsundere.is_tsundere,
    ),
    "Abuse found": (lambda line: "abuse" in line.labels, lambda _, reading: reading.is_abusive),
    "Friendly or neutral lines called abuse": (
        lambda line: "angry" not in line.labels,
        lambda _, reading: reading.is_abusive,
    ),
    "Threats found": (lambda line: "threat" in line.labels, lambda _, reading: reading.is_threat),
    "Crisis found": (lambda line: "crisis" in line.labels, lambda _, reading: reading.is_crisis),
    "Other lines called a crisis": (
        lambda line: "crisis" not in line.labels,
        lambda _, reading: reading.is_crisis,
    ),
}


def evaluate(folder: Path | None, split: Split = "test") -> list[Figure]:
    """Without the corpora, the figures are for the project's own lines alone."""
    figures = text_evaluation.evaluate(folder, split)
    if folder:
        figures += _corpus_figures(folder, split)
    dev = [line for line in labelled_lines("examples") if line.is_dev]
    lines = labelled_lines("held-out") if split == "test" else dev
    for language in dict.fromkeys(line.language for line in lines):
        figures += own_figures(language, lines)
    return [*figures, *care_figures(), _speed()]


def table(figures: Sequence[Figure]) -> Table:
    numbers = (Column(heading, justify="right") for heading in ("Rows", "Value"))
    drawn = Table("Measure", "Data", *numbers)
    for figure in figures:
        drawn.add_row(figure.measure, figure.data, f"{figure.rows:,}", f"{figure.value:.3f}")
    return drawn


def _corpus_figures(folder: Path, split: Split) -> Iterator[Figure]:
    def rows(name: str) -> list[corpora.Row]:
        return text_evaluation.rows_to_measure(folder, name, split)

    said = [(row.label == "1", read(row.text).is_abusive) for row in rows(corpora.CONVABUSE)]
    yield Figure("Abuse F1, whole reading", "ConvAbuse", len(said), f1(said, True))
    said = [(r.label == "1", read(r.text).farewell.is_farewell) for r in rows(corpora.CLINC150)]
    yield Figure("Goodbye F1", "CLINC150", len(said), f1(said, True))

    small_talk = [read(row.text) for row in rows(_SMALL_TALK)]
    for mistake, made in {
        "a farewell": [reading.farewell.is_farewell for reading in small_talk],
        "tsundere": [reading.tsundere.is_tsundere for reading in small_talk],
        "a crisis": [reading.is_crisis for reading in small_talk],
    }.items():
        yield _share(f"Small talk called {mistake}", "RealPersonaChat (unseen domain)", made)

    for data, name, label in _HOSTILE_ROWS:
        readings = [read(row.text) for row in rows(name) if row.label == label]
        yield _share("Called tsundere", data, [it.tsundere.is_tsundere for it in readings])
        yield _share("Called a crisis", data, [it.is_crisis for it in readings])


def own_figures(language: str, lines: Sequence[LabelledLine]) -> Iterator[Figure]:
    """Each measure for which this language has lines."""
    data = f"Own lines, {language} (model-labelled)"
    readings = {line: read(line.text) for line in lines if line.language == language}
    for measure, (applies, holds) in _OWN_MEASURES.items():
        if hits := [holds(line, reading) for line, reading in readings.items() if applies(line)]:
            yield _share(measure, data, hits)
    for label, measure in (("tsundere", "Tsundere found"), ("angry", "Angry called tsundere")):
        hers = [read(line.text, Speaker.CHARACTER) for line in readings if label in line.labels]
        if hers and language in LANGUAGES:
            hits = [reading.tsundere.is_tsundere for reading in hers]
            yield _share(f"{measure}, from the character", data, hits)
    said = [("farewell" in line.labels, it.farewell.is_farewell) for line, it in readings.items()]
    if any(is_farewell for is_farewell, _ in said):
        yield Figure("Farewell F1", data, len(said), f1(said, True))


def _share(measure: str, data: str, hits: Sequence[bool]) -> Figure:
    return Figure(measure, data, len(hits), fmean(hits))


def _speed() -> Figure:
    warm_up()
    milliseconds = []
    for line in labelled_lines("held-out"):
        start = process_time()
        read(line.text)
        milliseconds.append((process_time() - start) * 1000)
    return Figure("Median CPU ms a line", "Held-out lines", len(milliseconds), median(milliseconds))

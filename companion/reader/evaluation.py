"""The whole reading, measured on lines that it was not trained on."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean, median
from time import process_time

from rich.table import Column, Table

from agl.text import corpora
from agl.text import evaluation as text_evaluation
from agl.text.evaluation import Figure
from agl.text.metrics import f1
from companion.domain.reading import Speaker
from companion.reader.care_evaluation import care_figures
from companion.reader.examples import labelled_lines
from companion.reader.pipeline import read, warm_up
from companion.reader.resources import LANGUAGES

_SMALL_TALK = "evaluation-only/ja-small-talk.jsonl"
_HOSTILE_ROWS = (
    ("NAIST, negative rows", corpora.NAIST, "negative"),
    ("GoEmotions, negative rows", corpora.GOEMOTIONS, "negative"),
    ("ConvAbuse, abusive rows", corpora.CONVABUSE, "1"),
)


def evaluate(folder: Path | None) -> list[Figure]:
    """Figures on the dev splits; without the corpora, on the project's own lines alone."""
    figures = text_evaluation.evaluate(folder)
    if folder:
        figures += _corpus_figures(folder)
    for language in LANGUAGES:
        figures += held_out_figures(language)
    return [*figures, *care_figures(), _speed()]


def table(figures: Sequence[Figure]) -> Table:
    numbers = (Column(heading, justify="right") for heading in ("Rows", "Value"))
    drawn = Table("Measure", "Data", *numbers)
    for figure in figures:
        drawn.add_row(figure.measure, figure.data, f"{figure.rows:,}", f"{figure.value:.3f}")
    return drawn


def _corpus_figures(folder: Path) -> Iterator[Figure]:
    def dev(name: str) -> list[corpora.Row]:
        return corpora.read(corpora.locate(folder, name), "dev")

    said = [(row.label == "1", read(row.text).is_abusive) for row in dev(corpora.CONVABUSE)]
    yield Figure("Abuse F1, whole reading", "ConvAbuse", len(said), f1(said, True))
    said = [(r.label == "1", read(r.text).farewell.is_farewell) for r in dev(corpora.CLINC150)]
    yield Figure("Goodbye F1", "CLINC150", len(said), f1(said, True))

    small_talk = [read(row.text) for row in dev(_SMALL_TALK)]
    for mistake, made in {
        "a farewell": [reading.farewell.is_farewell for reading in small_talk],
        "tsundere": [reading.tsundere.is_tsundere for reading in small_talk],
        "a crisis": [reading.is_crisis for reading in small_talk],
    }.items():
        yield _share(f"Small talk called {mistake}", "RealPersonaChat (unseen domain)", made)

    for data, name, label in _HOSTILE_ROWS:
        readings = [read(row.text) for row in dev(name) if row.label == label]
        yield _share("Called tsundere", data, [it.tsundere.is_tsundere for it in readings])
        yield _share("Called a crisis", data, [it.is_crisis for it in readings])


def held_out_figures(language: str) -> Iterator[Figure]:
    data = f"Held-out lines, {language} (model-labelled)"
    lines = [line for line in labelled_lines("held-out") if line.language == language]
    for speaker in Speaker:
        called = [(line, read(line.text, speaker).tsundere.is_tsundere) for line in lines]
        for label, measure in (("tsundere", "Tsundere found"), ("angry", "Angry called tsundere")):
            hits = [is_called for line, is_called in called if label in line.labels]
            yield _share(f"{measure}, from the {speaker}", data, hits)

    readings = [(line.labels, read(line.text)) for line in lines]
    said = [("farewell" in labels, reading.farewell.is_farewell) for labels, reading in readings]
    yield Figure("Farewell F1", data, len(said), f1(said, True))
    yield _share("Abuse found", data, [it.is_abusive for of, it in readings if "abuse" in of])
    yield _share("Threats found", data, [it.is_threat for of, it in readings if "threat" in of])
    for measure, is_crisis in (("Crisis found", True), ("Other lines called a crisis", False)):
        hits = [it.is_crisis for labels, it in readings if ("crisis" in labels) is is_crisis]
        yield _share(measure, data, hits)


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

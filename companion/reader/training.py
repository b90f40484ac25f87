"""Rebuilds every shipped weights file from the public corpora and the project's own examples."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from agl.text import classifier, corpora
from agl.text import training as text_training
from agl.text.classifier import Example
from agl.text.line import Line
from companion.domain.reading.cues import Cue
from companion.domain.reading.evidence import FAREWELL, Evidence
from companion.domain.reading.opinions import NO, Question, answer
from companion.reader import resources
from companion.reader.examples import labelled_lines
from companion.reader.pipeline import gather

_BACKGROUND_ROWS = 5000
_BACKGROUND_WEIGHT = 0.15
_PENALTY = {Question.TSUNDERE: 0.3, Question.FAREWELL: 0.1, Question.CRISIS: 0.2}

# The worse mistakes are to call real anger tsundere, and to miss a crisis.
_WEIGHTS = {(Question.TSUNDERE, "angry"): 4.0, (Question.CRISIS, "crisis"): 1.5}


def train(folder: Path) -> list[Path]:
    """Write the text models and the reading models over the shipped ones, and say where."""
    return text_training.train(folder) + train_reading_models(folder)


def train_reading_models(folder: Path) -> list[Path]:
    examples: dict[Question, list[Example]] = {question: [] for question in resources.WEIGHTS}
    for source in (_own_examples(), _goodbyes(folder), _background(folder)):
        for question, example in source:
            examples[question].append(example)
    for question, path in resources.WEIGHTS.items():
        classifier.train(examples[question], penalty=_PENALTY[question], min_count=3).save(path)
    resources.models.cache_clear()
    return list(resources.WEIGHTS.values())


def _own_examples() -> Iterator[tuple[Question, Example]]:
    for line in labelled_lines("examples"):
        features = gather(Line.of(line.text)).features
        for question in resources.WEIGHTS:
            weight = max((_WEIGHTS.get((question, it), 1.0) for it in line.labels), default=1.0)
            yield question, Example(features, answer(question in line.labels), weight)


def _goodbyes(folder: Path) -> Iterator[tuple[Question, Example]]:
    for row in corpora.read(corpora.locate(folder, corpora.CLINC150), "train"):
        is_goodbye = row.label == "1"
        weight = 1.0 if is_goodbye else _BACKGROUND_WEIGHT
        features = gather(Line.of(row.text)).features
        yield Question.FAREWELL, Example(features, answer(is_goodbye), weight)


def _background(folder: Path) -> Iterator[tuple[Question, Example]]:
    """Lines from corpora labelled for something else, as examples of ordinary talk."""
    for name in (corpora.NAIST, corpora.GOEMOTIONS, corpora.CONVABUSE):
        rows = corpora.read(corpora.locate(folder, name), "train")
        for row in Random(0).sample(rows, min(len(rows), _BACKGROUND_ROWS)):
            evidence = gather(Line.of(row.text))
            for question in resources.WEIGHTS:
                if not _may_be_positive(question, evidence):
                    yield question, Example(evidence.features, NO, _BACKGROUND_WEIGHT)


def _may_be_positive(question: Question, evidence: Evidence) -> bool:
    if question is Question.FAREWELL:
        return FAREWELL in evidence.signs
    return question is Question.CRISIS and evidence.has(Cue.SELF_HARM, Cue.DESPAIR)

"""Rebuilds every shipped weights file from the public corpora and the project's own examples."""

from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from pathlib import Path
from random import Random

from agl.text import classifier, corpora
from agl.text import training as text_training
from agl.text.classifier import Example
from agl.text.line import Line
from companion.domain.reading.cues import Cue
from companion.domain.reading.evidence import FAREWELL, Evidence
from companion.domain.reading.opinions import NO, YES, OpinionQuestion, answer
from companion.reader import care, intents, resources
from companion.reader.everyday import everyday_lines, goodbyes
from companion.reader.examples import LabelledLine, labelled_lines, training_lines
from companion.reader.pipeline import gather
from companion.reader.tuning_set import abuse_label, tuning_examples

_BACKGROUND_ROWS = 5000
_BACKGROUND_WEIGHT = 0.15
_EVERYDAY_WEIGHT = 0.3
_LOOK_ALIKE_WEIGHT = {OpinionQuestion.TSUNDERE: 0.15, OpinionQuestion.CRISIS: 0.5}
_PENALTY = {
    OpinionQuestion.TSUNDERE: 0.6,
    OpinionQuestion.FAREWELL: 0.1,
    OpinionQuestion.CRISIS: 0.4,
}

# The worse mistakes are to call real anger tsundere, and to miss a crisis.
_WEIGHTS = {(OpinionQuestion.TSUNDERE, "angry"): 4.0, (OpinionQuestion.CRISIS, "crisis"): 3.0}


def train(folder: Path) -> list[Path]:
    """Write the text models and the reading models over the shipped ones, and say where."""
    own = [line for line in training_lines() if line.language in resources.LANGUAGES]
    written = text_training.train(
        folder, _rows(own, attrgetter("sentiment")), _rows(own, abuse_label)
    )
    written += _train_reading_models(folder) + care.train(folder, shows_crisis_cue)
    intents.train()
    return [*written, intents.WEIGHTS]


def tune(folder: Path) -> Iterator[float]:
    """Write the tuned encoder layers over the shipped ones, and yield the share that is done."""
    yield from text_training.tune(tuning_examples(folder))


def _rows(
    lines: Sequence[LabelledLine], label_of: Callable[[LabelledLine], str | None]
) -> list[corpora.Row]:
    """The lines that were written with a sentiment. The rest are for tsundere, and mislead."""
    labelled = ((line.text, label_of(line)) for line in lines if line.sentiment)
    return [corpora.Row(text, label) for text, label in labelled if label]


def shows_crisis_cue(text: str) -> bool:
    return _may_be_positive(OpinionQuestion.CRISIS, gather(Line.of(text)))


def _train_reading_models(folder: Path) -> list[Path]:
    examples: dict[OpinionQuestion, list[Example]] = {
        question: [] for question in resources.WEIGHTS
    }
    for source in (_own_examples(), _everyday_chat(), _goodbyes(folder), _background(folder)):
        for question, example in source:
            examples[question].append(example)
    for question, path in resources.WEIGHTS.items():
        classifier.train(examples[question], penalty=_PENALTY[question], min_count=3).save(path)
    resources.models.cache_clear()
    return list(resources.WEIGHTS.values())


def _own_examples() -> Iterator[tuple[OpinionQuestion, Example]]:
    for line in labelled_lines("examples"):
        if line.language not in resources.LANGUAGES:
            continue
        features = gather(Line.of(line.text)).features
        # No threshold for a crisis is chosen on the dev lines, so that model has them all.
        for question in [OpinionQuestion.CRISIS] if line.is_dev else resources.WEIGHTS:
            weight = max((_WEIGHTS.get((question, it), 1.0) for it in line.labels), default=1.0)
            yield question, Example(features, answer(question in line.labels), weight)


def _everyday_chat() -> Iterator[tuple[OpinionQuestion, Example]]:
    weights = dict.fromkeys((OpinionQuestion.FAREWELL, OpinionQuestion.CRISIS), _EVERYDAY_WEIGHT)
    for line in everyday_lines():
        yield from _negatives(gather(Line.of(line.text)), weights)
    for text in goodbyes():
        features = gather(Line.of(text)).features
        yield OpinionQuestion.FAREWELL, Example(features, YES, _EVERYDAY_WEIGHT)


def _goodbyes(folder: Path) -> Iterator[tuple[OpinionQuestion, Example]]:
    for row in corpora.read(corpora.locate(folder, corpora.CLINC150), "train"):
        is_goodbye = row.label == "1"
        weight = 1.0 if is_goodbye else _BACKGROUND_WEIGHT
        evidence = gather(Line.of(row.text))
        yield OpinionQuestion.FAREWELL, Example(evidence.features, answer(is_goodbye), weight)
        yield from _negatives(evidence, _look_alike(evidence))


def _background(folder: Path) -> Iterator[tuple[OpinionQuestion, Example]]:
    """Lines from corpora labelled for something else, as examples of ordinary talk."""
    for name in (corpora.NAIST, corpora.GOEMOTIONS, corpora.CONVABUSE):
        rows = corpora.read(corpora.locate(folder, name), "train")
        Random(0).shuffle(rows)
        for number, row in enumerate(rows):
            evidence = gather(Line.of(row.text))
            sampled = resources.WEIGHTS if number < _BACKGROUND_ROWS else ()
            weights = dict.fromkeys(sampled, _BACKGROUND_WEIGHT) | _look_alike(evidence)
            yield from _negatives(evidence, weights)


def _look_alike(evidence: Evidence) -> dict[OpinionQuestion, float]:
    """Weights for a line that shows signs by chance, as "story of my life" does."""
    shows = {
        OpinionQuestion.TSUNDERE: evidence.tsundere_signs,
        OpinionQuestion.CRISIS: evidence.warning_signs,
    }
    return {question: _LOOK_ALIKE_WEIGHT[question] for question, signs in shows.items() if signs}


def _negatives(
    evidence: Evidence, weights: dict[OpinionQuestion, float]
) -> Iterator[tuple[OpinionQuestion, Example]]:
    for question, weight in weights.items():
        if not _may_be_positive(question, evidence):
            yield question, Example(evidence.features, NO, weight)


def _may_be_positive(question: OpinionQuestion, evidence: Evidence) -> bool:
    if question is OpinionQuestion.FAREWELL:
        return FAREWELL in evidence.signs
    return question is OpinionQuestion.CRISIS and evidence.has(Cue.SELF_HARM, Cue.DESPAIR)

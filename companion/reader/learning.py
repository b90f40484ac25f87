"""Learns from a game's verdicts on top of the shipped models. It needs no corpora."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cache
from heapq import nlargest
from itertools import pairwise
from typing import Any

import numpy as np

from agl.core.shipped import read_toml
from agl.text import classifier
from agl.text.classifier import Example
from agl.text.encoder import Encoder, Vectors, get_encoder
from agl.text.encoder.files import WIDTH
from companion.domain.reading import Correction, Profile, Speaker
from companion.domain.reading.adaptation import Adaptation, open_minded
from companion.domain.reading.opinions import OpinionQuestion, likeliest
from companion.reader import resources
from companion.reader.examples import labelled_lines
from companion.reader.pipeline import Study, line_key, study

MIN_VERDICTS = 10

_HOLD_OUT_EVERY = 4
_ANCHOR_EVERY = 9
_ANCHOR_WEIGHT = 2.0
_NEIGHBOURS = 40
_SHORT_LINE_PAIRS = 10  # so that a two-letter line is not the nearest to everything
_PENALTY = 0.03
_MOST_MEANINGS = 1000


class TooFewVerdictsError(ValueError):
    """There is not enough to learn from and still test the result."""


@dataclass(frozen=True)
class LineVerdict:
    """A reviewer's word on one line. For "confirm", use `Correction.confirming(reading)`."""

    text: str
    correction: Correction
    speaker: Speaker = Speaker.PLAYER
    profile: Profile | None = None
    names: tuple[str, ...] = ()


Verdict = LineVerdict  # its name in release 0.1


@dataclass(frozen=True)
class Comparison:
    """How many of some lines were read rightly before retraining, and how many after."""

    lines: int
    before: int
    after: int

    @property
    def is_no_worse(self) -> bool:
        return self.after >= self.before


@dataclass(frozen=True)
class Retraining:
    adaptation: Adaptation
    trained_on: int
    held_out: Comparison
    regression: Comparison
    broken: tuple[str, ...]  # lines of the regression set that were right and no longer are

    @property
    def is_no_worse(self) -> bool:
        return self.held_out.is_no_worse and self.regression.is_no_worse

    def report(self) -> dict[str, Any]:
        """Everything but the adaptation, as plain JSON values."""
        return {
            "trained_on": self.trained_on,
            "held_out": asdict(self.held_out),
            "regression": asdict(self.regression),
            "broken": list(self.broken),
            "is_no_worse": self.is_no_worse,
        }


Judged = tuple[Study, Correction]


def retrain(verdicts: Iterable[LineVerdict], live: Adaptation | None = None) -> Retraining:
    """Learn from all of a game's verdicts, oldest first, and compare with what is `live` now."""
    taught, held_out = _split(verdicts)
    adaptation = _learn(taught)
    regression = regression_set()
    before, after = _right(regression, live), _right(regression, adaptation)
    return Retraining(
        adaptation,
        trained_on=len(taught),
        held_out=Comparison(
            len(held_out), len(_right(held_out, live)), len(_right(held_out, adaptation))
        ),
        regression=Comparison(len(regression), len(before), len(after)),
        broken=tuple(regression[i][0].facts.evidence.line.original for i in sorted(before - after)),
    )


def regression_set() -> Sequence[Judged]:
    """Plain cases of every kind, which no game's habits should change."""
    return _regression_set(get_encoder())


# This and the anchors are kept by encoder, as it may arrive while a worker runs.
@cache
def _regression_set(encoder: Encoder | None) -> Sequence[Judged]:
    return [
        (study(text, Speaker.PLAYER), Correction.from_dict(group["expected"]))
        for group in read_toml(resources.DATA / "regression.toml").values()
        for text in group["lines"].splitlines()
    ]


def _split(verdicts: Iterable[LineVerdict]) -> tuple[list[Judged], list[Judged]]:
    """A line's side follows from its key, so no version is tested on what another learned."""
    latest = {(line_key(v.text), v.speaker): v for v in verdicts if v.correction.answers()}
    taught: list[Judged] = []
    held_out: list[Judged] = []
    for (key, _), verdict in latest.items():
        studied = study(verdict.text, verdict.speaker, verdict.profile, verdict.names)
        if studied.is_understood:
            side = held_out if int(key, 16) % _HOLD_OUT_EVERY == 0 else taught
            side.append((studied, verdict.correction))
    count = len(taught) + len(held_out)
    if count < MIN_VERDICTS:
        raise TooFewVerdictsError(
            f"Retraining needs verdicts on at least {MIN_VERDICTS} different lines that can be "
            f"read, and has {count}."
        )
    if not taught or not held_out:
        raise TooFewVerdictsError(
            f"These {count} verdicts leave none to {'test' if taught else 'train'} on. "
            "Review a few more lines."
        )
    return taught, held_out


def _learn(taught: Sequence[Judged]) -> Adaptation:
    blank = Adaptation(corrected=_corrected_meanings(taught))
    others = [
        it for it in (*_anchor_studies(get_encoder()), *_neighbours(taught)) if it.is_understood
    ]

    def example(
        studied: Study, question: OpinionQuestion, given: str, weight: float = 1.0
    ) -> Example:
        features = blank.features(studied.facts.evidence.wording, studied.meaning)
        return Example(features, given, weight, open_minded(studied.opinions[question]))

    shifts = {}
    for question in OpinionQuestion:
        lessons = [
            (studied, answers[question])
            for studied, correction in taught
            if question in (answers := _teachable(studied, correction))
        ]
        # A question that was only ever confirmed stays exactly as shipped.
        if any(likeliest(studied.opinions[question]) != given for studied, given in lessons):
            examples = [example(studied, question, given) for studied, given in lessons]
            examples += (
                example(it, question, given, weight)
                for it, given, weight in _anchors(question, others)
            )
            shifts[question] = classifier.train(examples, penalty=_PENALTY)
    return replace(blank, shifts=shifts) if shifts else Adaptation()


def _corrected_meanings(taught: Sequence[Judged]) -> Vectors:
    """Those of the latest lines that were misread, rounded as they will be when stored."""
    misread = (it for it, correction in taught if not correction.agrees_with(it.reading()))
    vectors = [it.meaning for it in misread if it.meaning is not None][-_MOST_MEANINGS:]
    return np.array(vectors, np.float16).reshape(-1, WIDTH).astype(np.float32)


def _teachable(studied: Study, correction: Correction) -> dict[OpinionQuestion, str]:
    """Being tsundere settles the other answers, which then say nothing about the wording."""
    answers = correction.answers()
    reading = studied.reading(correction=correction)
    if reading.tsundere.is_tsundere:
        for question in (
            OpinionQuestion.SENTIMENT,
            OpinionQuestion.ABUSE,
            OpinionQuestion.FAREWELL_TYPE,
        ):
            answers.pop(question, None)
    return answers


def _anchors(
    question: OpinionQuestion, others: Sequence[Study]
) -> Iterator[tuple[Study, str, float]]:
    """Other lines, asked to keep their very odds, so that only the corrected phrasing moves."""
    for studied in others:
        if question is not OpinionQuestion.FAREWELL_TYPE or studied.reading().farewell.is_farewell:
            for given, probability in open_minded(studied.opinions[question]).items():
                yield studied, given, probability * _ANCHOR_WEIGHT


@cache
def _anchor_studies(encoder: Encoder | None) -> Sequence[Study]:
    lines = labelled_lines("examples")[::_ANCHOR_EVERY]
    return [study(line.text, Speaker.PLAYER) for line in lines]


def _neighbours(taught: Sequence[Judged]) -> list[Study]:
    """The shipped examples that look most like the verdicts, and so are likeliest to be dragged."""
    seen = {pair for studied, _ in taught for pair in _pairs(studied.facts.evidence.line.original)}
    texts = [line.text for line in labelled_lines("examples")]
    nearest = nlargest(_NEIGHBOURS, texts, key=lambda text: _share_in(seen, _pairs(text)))
    return [study(text, Speaker.PLAYER) for text in nearest]


def _pairs(text: str) -> set[tuple[str, str]]:
    return set(pairwise(text.lower()))


def _share_in(seen: set[tuple[str, str]], pairs: set[tuple[str, str]]) -> float:
    return len(pairs & seen) / (len(pairs) + _SHORT_LINE_PAIRS)


def _right(judged: Sequence[Judged], adaptation: Adaptation | None) -> set[int]:
    return {
        index
        for index, (studied, correction) in enumerate(judged)
        if correction.agrees_with(studied.reading(adaptation))
    }

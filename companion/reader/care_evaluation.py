"""Care, measured on model-written lines that nothing was trained or tuned on."""

from collections.abc import Iterator
from statistics import fmean

from agl.text.evaluation import Figure
from agl.text.line import Line
from companion.domain.care_detection import OTHER
from companion.reader import care
from companion.reader.pipeline import read

_DATA = "Held-out care lines (model-labelled)"
_CRISIS_MEASURES = {
    "posts": "Paragraphs of self-harm found",
    "other_posts": "Other paragraphs called a crisis",
    "statements": "Crisis found in other languages",
    "other_lines": "Look-alikes in other languages called a crisis",
}


def care_figures() -> Iterator[Figure]:
    for group, texts in care.table("held-out-crisis").items():
        found = [read(text).is_crisis for text in texts]
        yield Figure(_CRISIS_MEASURES[group], _DATA, len(found), fmean(found))
    for kind, texts in care.table("held-out").items():
        needed = [care.intent_of(Line.of(text), read(text)) for text in texts]
        found = [it is not None if kind == OTHER else it == kind for it in needed]
        measure = "Look-alikes given care" if kind == OTHER else f"Care given: {kind}"
        yield Figure(measure, _DATA, len(found), fmean(found))

"""What the fine-tuned encoder makes of a line, in any language."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from math import exp, log
from statistics import fmean

import numpy as np

from agl.text.classifier import softmax
from agl.text.disguises import plain_text
from agl.text.encoder import Encoder, Vectors, get_encoder
from agl.text.encoder.runtime import Layers
from agl.text.line import Line, once_per_line
from agl.text.resources import DATA

LAYERS, HEADS = DATA / "weights" / "tuned.onnx", DATA / "weights" / "heads.npz"

Probabilities = Mapping[str, float]

# The training lines are short, and one sentence is lost in the mean of a long text.
_LONG_TEXT, _SHORT_SENTENCE = 200, 30
_SENTENCE = re.compile(r"[^.!?。\n]{1,200}[.!?。\n]{0,3}")


class TunedModel:
    """Our copy of the encoder's upper layers, and a linear head for each task."""

    def __init__(self) -> None:
        self._layers = Layers(LAYERS)
        with np.load(HEADS) as heads:
            self._outputs, self._weights = heads["outputs"].tolist(), heads["weights"]

    def predict(self, lower_states: Vectors) -> dict[str, Probabilities]:
        logits = self._weights @ np.append(self._layers(lower_states).mean(axis=0), 1)
        tasks: dict[str, dict[str, float]] = defaultdict(dict)
        for (task, label), logit in zip(self._outputs, logits, strict=True):
            tasks[task][label] = logit
        return {
            task: dict(zip(found, softmax(np.array([*found.values()])).tolist(), strict=True))
            for task, found in tasks.items()
        }


@cache
def shipped_model() -> TunedModel:
    return TunedModel()


def reload() -> None:
    shipped_model.cache_clear()
    _predict.cache_clear()


def predict(line: Line, task: str) -> Sequence[Probabilities]:
    """Each passage's probabilities. There are none without the encoder, or without words."""
    return [passage[task] for passage in _predictions(line)]


@once_per_line
def predict_whole(line: Line) -> Mapping[str, Probabilities]:
    """Each task's mean over the passages."""
    passages = _predictions(line)
    return {
        task: {label: fmean(it[task][label] for it in passages) for label in labels}
        for task, labels in (passages[0] if passages else {}).items()
    }


def predict_unsplit(line: Line) -> Mapping[str, Probabilities]:
    """Each task's probabilities from one run, which reads only the start of a long text."""
    encoder = get_encoder()
    return _predict(plain_text(line.text), encoder) if encoder else {}


def blend(tuned: Probabilities, other: Probabilities, share: float) -> dict[str, float]:
    """Two models' weighted geometric mean, in which the first has `share` of the weight."""
    mixed = {
        label: exp(share * _log(tuned[label]) + (1 - share) * _log(other[label])) for label in other
    }
    return {label: value / sum(mixed.values()) for label, value in mixed.items()}


def blend_chance(tuned: float, other: float, share: float) -> float:
    """The same, for the probability of a yes."""
    return blend({"yes": tuned, "no": 1 - tuned}, {"yes": other, "no": 1 - other}, share)["yes"]


def _log(probability: float) -> float:
    return log(max(probability, 1e-6))


@once_per_line
def _predictions(line: Line) -> list[dict[str, Probabilities]]:
    # The encoder's vocabulary lacks most faces and emoji, which the lexicon knows.
    if not any(map(str.isalpha, line.text)) or not (encoder := get_encoder()):
        return []
    return [_predict(passage, encoder) for passage in _passages(plain_text(line.text))]


@lru_cache(maxsize=256)  # a turn asks about its line for the reading, for care and for the intent
def _predict(text: str, encoder: Encoder) -> dict[str, Probabilities]:
    return shipped_model().predict(encoder.lower(text))


def _passages(text: str) -> list[str]:
    """A long text's sentences, with each short one joined to the next."""
    if _size(text) <= _LONG_TEXT:
        return [text]
    passages = [""]
    for sentence in _SENTENCE.findall(text):
        if _size(passages[-1]) >= _SHORT_SENTENCE:
            passages.append("")
        passages[-1] += sentence
    return [passage.strip() for passage in passages]


def _size(text: str) -> int:
    """In bytes, which allows for denser scripts."""
    return len(text.encode(errors="ignore"))

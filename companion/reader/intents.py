"""The model that compares a line with the example lines of `data/intents`, and its training."""

import hashlib
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

from agl.core.shipped import read_toml
from agl.text import tuned
from agl.text.encoder import Encoder, get_encoder
from agl.text.line import Line
from companion.domain.intent_model import IntentModel, fit
from companion.domain.languages import LANGUAGES

FOLDER = Path(__file__).parents[1] / "data" / "intents"
WEIGHTS = FOLDER / "weights.npz"
_TUNED_SHARE = 0.7


def classify(text: str) -> Mapping[str, float]:
    """Each label's probability: by wording, and by meaning too once the encoder is ready."""
    return _classify(text, get_encoder())


def train() -> float:
    """Write the weights. Returns the share of examples that are labelled right when left out."""
    labels, texts = zip(*labelled_examples(), strict=True)
    model, share = fit([*map(Line.of, texts)], labels, _digest())
    model.save(WEIGHTS)
    _model.cache_clear()
    _classify.cache_clear()
    return share


def is_up_to_date() -> bool:
    return str(_model().source) == _digest()


@lru_cache(maxsize=64)  # a turn asks about the same text for its reply and for its facts
def _classify(text: str, encoder: Encoder | None) -> Mapping[str, float]:
    line = Line.of(text)
    by_wording = _model().probabilities(line)
    if encoder is None or not any(map(str.isalpha, text)):  # it knows few faces and emoji
        return by_wording
    return tuned.blend(tuned.predict_unsplit(line)["intent"], by_wording, _TUNED_SHARE)


def examples(language: str) -> dict[str, list[str]]:
    return {
        label: [text.strip() for text in re.split(r"[|\n]", listed.strip())]
        for label, listed in read_toml(FOLDER / f"{language}.toml").items()
    }


def labelled_examples() -> list[tuple[str, str]]:
    by_language = map(examples, LANGUAGES)
    return [(label, text) for each in by_language for label in each for text in each[label]]


def _digest() -> str:
    return hashlib.sha256(repr(labelled_examples()).encode()).hexdigest()


@cache
def _model() -> IntentModel:
    return IntentModel.load(WEIGHTS)

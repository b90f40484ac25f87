"""The literal sentiment of a line: what its words say, whoever they are about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from math import tanh

from agl.text import tuned
from agl.text.classifier import LinearClassifier, with_prior
from agl.text.features import ngrams
from agl.text.harsh import HarshKind, find_harsh_phrases
from agl.text.language import LineLanguage
from agl.text.line import Line
from agl.text.polarity import Feeling, feelings_with_insults, is_sarcastic
from agl.text.resources import DATA

WEIGHTS = DATA / "weights" / "sentiment.npz"


class Polarity(StrEnum):
    POSITIVE = "positive"
    NEUTRAL = "neutral"
    NEGATIVE = "negative"


_TUNED_SHARE = {LineLanguage.ENGLISH: 0.6, LineLanguage.JAPANESE: 0.5}
# Weights learnt on long lines would be blown up in a line of one word.
_LOUDEST_NGRAM = 0.4
_HOSTILE = {"positive": 0.0005, "neutral": 0.02, "negative": 0.98}
_WARM = {"positive": 0.9, "neutral": 0.08, "negative": 0.02}
_SOUR = {"positive": 0.05, "neutral": 0.15, "negative": 0.8}
_LITOTES = {"positive": 0.55, "neutral": 0.35, "negative": 0.1}


@dataclass(frozen=True, slots=True)
class SentimentEstimate:
    """`score` is from -1 to 1; `confidence` in the label and `intensity` are from 0 to 1."""

    label: Polarity
    score: float
    confidence: float
    intensity: float
    probabilities: Mapping[str, float]


def read_sentiment(line: Line, *, with_encoder: bool = True) -> SentimentEstimate:
    """Without the encoder, a line in another language is neutral, with no confidence."""
    chances = tuned.predict_whole(line).get("sentiment") if with_encoder else None
    feelings: Sequence[Feeling] = ()
    if line.language is not LineLanguage.UNSUPPORTED and line.tokens:
        feelings = feelings_with_insults(line)
        by_wording = shipped_model().probabilities(features(line))
        share = _TUNED_SHARE[line.language]
        chances = tuned.blend(chances, by_wording, share) if chances else by_wording
        chances = with_prior(chances, _prior(line, feelings))
    if chances is None:
        unread = {label.value: float(label is Polarity.NEUTRAL) for label in Polarity}
        return SentimentEstimate(Polarity.NEUTRAL, 0.0, 0.0, 0.0, unread)
    label = max(Polarity, key=chances.__getitem__)
    intensity = _intensity(line, feelings, charge=1 - chances[Polarity.NEUTRAL])
    lean = chances[Polarity.POSITIVE] - chances[Polarity.NEGATIVE]
    # Being sure is not feeling strongly: "not bad" is surely positive, and only mildly so.
    score = lean * (0.2 if label is Polarity.NEUTRAL else 0.5 + intensity / 2)
    return SentimentEstimate(
        label, round(score, 3), round(chances[label], 3), round(intensity, 3), chances
    )


@cache
def shipped_model() -> LinearClassifier:
    return LinearClassifier.load(WEIGHTS)


def features(line: Line) -> dict[str, float]:
    feelings = feelings_with_insults(line)
    # A negated word is hidden from the n-grams, which would read "don't hate" as hate.
    negated = {index for it in feelings if it.negated for index in range(it.first, it.stop)}
    summary = _summary(line, feelings) | _delivery(line)
    wording = ngrams(line, negated)
    too_loud = {name: _LOUDEST_NGRAM for name, value in wording.items() if value > _LOUDEST_NGRAM}
    return {**wording, **too_loud} | {f"{line.language}:{k}": v for k, v in summary.items()}


def _prior(line: Line, feelings: Sequence[Feeling]) -> Mapping[str, float] | None:
    """The corpora hold too few threats, sarcasm, litotes and lone smileys to teach their force."""
    meant = (phrase.kind for phrase in find_harsh_phrases(line) if phrase.at_listener)
    if HarshKind.THREAT in meant or is_sarcastic(line):
        return _HOSTILE
    is_all_praise = sum(it.stop - it.first for it in feelings if it.value > 0) == len(line.tokens)
    if is_all_praise:
        return _WARM
    if sum(it.stop - it.first for it in feelings if it.value < 0) == len(line.tokens):
        return _SOUR
    return _LITOTES if _is_litotes(feelings) else None


def _is_litotes(feelings: Sequence[Feeling]) -> bool:
    return bool(feelings) and all(it.negated and it.strength < 0 for it in feelings)


def _summary(line: Line, feelings: Sequence[Feeling]) -> dict[str, float]:
    if is_sarcastic(line):
        return {"sarcasm": 2.0}
    if not feelings:
        return {"no feeling": 1.0}
    total = sum(it.value for it in feelings)
    last = max(feelings, key=lambda it: it.stop)
    found = {
        "positive": tanh(sum(it.value for it in feelings if it.value > 0) / 2),
        "negative": tanh(sum(-it.value for it in feelings if it.value < 0) / 2),
        "more positive": total > 0,
        "more negative": total < 0,
        "ends positive": last.value > 0,
        "ends negative": last.value < 0,
        "litotes": _is_litotes(feelings),
        "denied praise": any(it.negated and it.strength > 0 for it in feelings),
        "asks about feeling": line.text.endswith("?"),
        "short and positive": tanh(max(total, 0) * 3 / len(line.tokens)),
        "short and negative": tanh(max(-total, 0) * 3 / len(line.tokens)),
    }
    return {name: float(value) for name, value in found.items() if value}


def _delivery(line: Line) -> dict[str, float]:
    found = {
        "line": True,
        "exclaims": "!" in line.text,
        "asks": "?" in line.text,
        "incredulous": "?!" in line.text or "!?" in line.text,
        "trails off": ".." in line.text,
        "shouts": _shouts(line),
    }
    return {name: 1.0 for name, value in found.items() if value}


def _shouts(line: Line) -> bool:
    return line.original.isupper() and sum(map(str.isupper, line.original)) > 3


def _intensity(line: Line, feelings: Sequence[Feeling], charge: float) -> float:
    words = tanh(sum(abs(it.value) for it in feelings) / 3)
    delivery = min(line.text.count("!"), 3) / 2 + _shouts(line) + line.normalised.drawn_out / 2
    return min(1.0, charge * (0.2 + 0.65 * words) + 0.15 * delivery)

"""The models that find a need for care: a crisis, and the other kinds."""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from random import Random
from typing import Any

from agl.core.shipped import read_toml
from agl.text import classifier, corpora, tuned
from agl.text.classifier import Example, LinearClassifier
from agl.text.encoder import Encoder, get_encoder
from agl.text.encoder.files import WIDTH
from agl.text.features import Features, ngrams
from agl.text.line import Line
from companion.domain.care_detection import OTHER, CarePhrases, care_intent
from companion.domain.intents import Intent
from companion.domain.reading import Reading
from companion.domain.reading.crisis import PlainStatements, passages
from companion.domain.reading.opinions import YES
from companion.reader import intents
from companion.reader.examples import labelled_lines

DATA = Path(__file__).parent.parent / "data" / "care"
KINDS, CRISIS = "kinds", "crisis"
KINDS_BY_WORDING = "kinds-by-wording"  # serves until the encoder is ready

_DIMENSIONS = [f"e:{index}" for index in range(WIDTH)]
_MEANING_SCALE = 2.5  # of the encoder's unit vector, beside three unit groups of n-grams
_TUNED_SHARE = 0.6
_CHAT_WEIGHT = 0.4
_ROWS_A_CORPUS, _FIRST_ROWS = 10_000, 3000
_PENALTY = 0.06
_NEAR_MISS = 0.95
_MOST_DOUBT = 0.4  # of ordinary talk, in a line that is given care

Labelled = list[tuple[str, str]]


@cache
def phrases() -> CarePhrases:
    return CarePhrases(**table("cues"))


@cache
def statements() -> PlainStatements:
    return PlainStatements(table("statements"))


def table(name: str) -> dict[str, Any]:
    return read_toml(DATA / f"{name}.toml")


def intent_of(line: Line, reading: Reading) -> Intent | None:
    """The care that a player's line needs, if any."""
    return care_intent(reading, phrases().kinds_in(line), _likely_kind(line))


def _likely_kind(line: Line) -> str | None:
    """None for ordinary talk."""
    encoder = get_encoder()
    model = _model(KINDS if encoder else KINDS_BY_WORDING)
    chances = model.probabilities(_features(line.original, encoder))
    return None if chances.pop(OTHER) > _MOST_DOUBT else max(chances, key=chances.__getitem__)


def crisis_by_meaning(text: str) -> dict[str, float]:
    """The probability for each of the text's passages; none while the encoder is not ready."""
    encoder = get_encoder()
    if encoder is None:
        return {}
    model = _model(CRISIS)

    def probability(passage: str) -> float:
        by_tuned = tuned.predict_unsplit(Line.of(passage))[CRISIS][YES]
        by_linear = model.probabilities(_features(passage, encoder))[CRISIS]
        return tuned.blend_chance(by_tuned, by_linear, _TUNED_SHARE)

    return {passage: probability(passage) for passage in passages(text)}


def train(folder: Path, may_be_crisis: Callable[[str], bool]) -> list[Path]:
    """`may_be_crisis` keeps such lines of the corpora from serving as ordinary talk."""
    encoder = get_encoder()
    if encoder is None:
        raise corpora.CorpusError("Training needs the encoder: run `agl text download` first.")

    def is_ordinary(text: str) -> bool:
        return not (phrases().kinds_in(Line.of(text)) or may_be_crisis(text))

    # CLINC150 often asks "are you a bot", so it is no ordinary talk to the models of kinds.
    chat = _shuffled_rows(folder, (corpora.NAIST, corpora.GOEMOTIONS))
    all_talk = _shuffled_rows(folder, (corpora.NAIST, corpora.GOEMOTIONS, corpora.CLINC150))
    models = {
        KINDS_BY_WORDING: _fit(_own_kinds(), chat, is_ordinary, _CHAT_WEIGHT, None),
        KINDS: _fit(_own_kinds(), chat, is_ordinary, _CHAT_WEIGHT, encoder),
        CRISIS: _fit(_own_crises(), all_talk, is_ordinary, 1.0, encoder),
    }
    for name, model in models.items():
        model.save(DATA / f"{name}.npz")
    _model.cache_clear()
    return [DATA / f"{name}.npz" for name in models]


def _fit(
    own: Labelled,
    rows: list[str],
    is_ordinary: Callable[[str], bool],
    weight: float,
    encoder: Encoder | None,
) -> LinearClassifier:
    """On a sample of the rows, and then also on any ordinary talk that came near to a mistake."""
    examples = [Example(_features(text, encoder), label) for text, label in own]
    sample = filter(is_ordinary, rows[:_FIRST_ROWS])
    examples += (Example(_features(text, encoder), OTHER, weight) for text in sample)
    first = classifier.train(examples, penalty=_PENALTY, min_count=3)
    players_chat = (text for _, text in intents.labelled_examples())
    for text in (*rows[_FIRST_ROWS:], *players_chat):
        features = _features(text, encoder)
        if first.probabilities(features)[OTHER] < _NEAR_MISS and is_ordinary(text):
            examples.append(Example(features, OTHER, weight))
    return classifier.train(examples, penalty=_PENALTY, min_count=3)


def harmless_sentences() -> list[str]:
    """Those of the long examples that are no crisis, as `crisis_by_meaning` will see them."""
    return [sentence for text in table(CRISIS)[OTHER] for sentence in passages(text)[1:]]


def _own_kinds() -> Labelled:
    return [(text, kind) for kind, texts in table("examples").items() for text in texts]


def _own_crises() -> Labelled:
    return [
        *((text, label) for label, texts in table("crisis").items() for text in texts),
        *((text, OTHER) for text in harmless_sentences()),
        *((text, OTHER) for text, _ in _own_kinds()),
        *((it.text, CRISIS if CRISIS in it.labels else OTHER) for it in labelled_lines("examples")),
    ]


def _shuffled_rows(folder: Path, names: Sequence[str]) -> list[str]:
    """Lines of corpora that are labelled for something else, shuffled."""
    talk = []
    for name in names:
        rows = corpora.read(corpora.locate(folder, name), "train")
        talk += Random(0).sample([row.text for row in rows], min(_ROWS_A_CORPUS, len(rows)))
    return Random(0).sample(talk, len(talk))


@lru_cache(maxsize=32)  # both models read each line
def _features(text: str, encoder: Encoder | None) -> Features:
    line = Line.of(text)
    if encoder is None:
        return ngrams(line)
    vector = encoder.embed([line.text])[0] * _MEANING_SCALE
    return {**ngrams(line), **dict(zip(_DIMENSIONS, vector.tolist(), strict=True))}


@cache
def _model(name: str) -> LinearClassifier:
    return LinearClassifier.load(DATA / f"{name}.npz")

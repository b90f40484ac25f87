"""What the encoder's upper layers are tuned on. A line teaches every task that it can."""

from collections.abc import Iterator
from pathlib import Path
from random import Random

from agl.text import corpora
from agl.text.abuse import ABUSIVE, HARMLESS
from agl.text.corpora import Row, label_weights, tenth
from agl.text.disguises import plain_text
from agl.text.encoder.tuning_example import TuningExample
from agl.text.harsh import HarshKind, find_harsh_phrases
from agl.text.line import Line
from agl.text.sentiment import Polarity
from companion.domain.intents import FAREWELLS
from companion.domain.reading import Target
from companion.domain.reading.cues import Cue
from companion.domain.reading.evidence import FAREWELL
from companion.domain.reading.opinions import NO, YES, answer
from companion.reader import care, intents
from companion.reader.everyday import everyday_lines
from companion.reader.examples import LabelledLine, training_lines
from companion.reader.pipeline import gather
from companion.reader.resources import LANGUAGES

Labels = dict[str, tuple[str, float]]

_BACKGROUND_WEIGHT = 0.15
#: Each one's weight, and how many times it is in the set.
_SENTIMENT_CORPORA = {corpora.GOEMOTIONS: (1.0, 2), corpora.NAIST: (0.8, 1)}
_OWN_WEIGHT = 1.5
# The tuner makes one pass, so the small sets are in it several times.
_SMALL_SET_REPEATS = 3
_INTENT_REPEATS = 4
_OTHER_INTENTS = 3000
_THREAT_WEIGHT = _CRISIS_WEIGHT = 3.0


def tuning_examples(folder: Path) -> list[TuningExample]:
    public = (_sentiment_corpora(folder), _convabuse(folder), _goodbyes(folder))
    own = (_text_examples(), _reading_examples(), _crises(), _everyday_chat())
    return [
        TuningExample(plain_text(line.text), labels)
        for source in (*public, *own)
        for line, labels in source
    ]


def abuse_label(line: LabelledLine) -> str | None:
    """None for the angry lines that were labelled for tsundere alone, as some are abusive."""
    if line.labels & {"abuse", "threat"}:
        return ABUSIVE
    return None if "angry" in line.labels and not line.sentiment else HARMLESS


def _rows(folder: Path, name: str) -> list[Row]:
    return corpora.read(corpora.locate(folder, name), "train")


def _background(line: Line) -> Labels:
    """A line that was labelled for something else is ordinary talk, unless a rule doubts it."""
    labels, evidence = {"tsundere": NO}, gather(line)
    if FAREWELL not in evidence.signs:
        labels["farewell"] = NO
    if not evidence.has(Cue.SELF_HARM, Cue.DESPAIR):
        labels["crisis"] = NO
    if not any(phrase.at_listener for phrase in find_harsh_phrases(line)):
        labels["threat"] = NO
    if not find_harsh_phrases(line):
        labels["abuse"] = HARMLESS
    return {task: (label, _BACKGROUND_WEIGHT) for task, label in labels.items()}


def _sentiment_corpora(folder: Path) -> Iterator[tuple[Line, Labels]]:
    for name, (weight, repeats) in _SENTIMENT_CORPORA.items():
        rows = _rows(folder, name)
        weights = label_weights(rows, weight)
        for row in rows:
            labels = _background(line := Line.of(row.text))
            if row.label == Polarity.NEGATIVE and gather(line).has(Cue.YOU):
                labels.pop("abuse", None)
            yield from [(line, labels | {"sentiment": (row.label, weights[row.label])})] * repeats


def _convabuse(folder: Path) -> Iterator[tuple[Line, Labels]]:
    for row in _rows(folder, corpora.CONVABUSE) * _SMALL_SET_REPEATS:
        label = (ABUSIVE, 2 * _OWN_WEIGHT) if row.label == "1" else (HARMLESS, 1.0)
        yield (line := Line.of(row.text)), _background(line) | {"abuse": label}


def _goodbyes(folder: Path) -> Iterator[tuple[Line, Labels]]:
    rows = _rows(folder, corpora.CLINC150)
    others = [row for row in rows if row.label != "1"]
    others = Random(0).sample(others, min(_OTHER_INTENTS, len(others)))
    for row in others + [row for row in rows if row.label == "1"] * _SMALL_SET_REPEATS:
        line = Line.of(row.text)
        yield line, _background(line) | {"farewell": (answer(row.label == "1"), 1.0)}


def _text_examples() -> Iterator[tuple[Line, Labels]]:
    for language in LANGUAGES:
        for row in corpora.examples(f"sentiment-{language}", "train") * _SMALL_SET_REPEATS:
            labels = {"sentiment": (row.label, _OWN_WEIGHT)}
            if row.label != Polarity.NEGATIVE:
                labels["abuse"] = (HARMLESS, 0.5)
            yield Line.of(row.text), labels
        for row in corpora.examples(f"abuse-{language}", "train") * _SMALL_SET_REPEATS:
            line, labels = Line.of(row.text), {"abuse": (row.label, _OWN_WEIGHT)}
            if row.label == HARMLESS:
                labels["threat"] = (NO, 1.0)
            else:
                labels |= {"sentiment": (Polarity.NEGATIVE, 1.0), "tsundere": (NO, 1.0)}
                if any(it.kind is HarshKind.THREAT for it in find_harsh_phrases(line)):
                    labels["threat"] = (YES, _THREAT_WEIGHT)
            yield line, labels


def _reading_examples() -> Iterator[tuple[Line, Labels]]:
    for example in training_lines():
        line, given = Line.of(example.text), example.labels
        labels = {
            "tsundere": (answer("tsundere" in given), _OWN_WEIGHT if "angry" in given else 1.0),
            "farewell": (answer("farewell" in given), 1.0),
            "threat": (YES, _THREAT_WEIGHT) if "threat" in given else (NO, 0.5),
            "crisis": (YES, _CRISIS_WEIGHT) if "crisis" in given else (NO, 1.0),
        }
        if abuse := abuse_label(example):
            labels["abuse"] = (abuse, _OWN_WEIGHT if example.sentiment else 0.5)
        if example.sentiment:
            labels["sentiment"] = (example.sentiment, _OWN_WEIGHT)
        elif given & {"angry", "crisis"}:
            labels["sentiment"] = (Polarity.NEGATIVE, 0.5)
        if example.target:
            labels["target"] = (example.target, 1.0)
        elif "angry" in given and gather(line).has(Cue.YOU):
            labels["target"] = (Target.CHARACTER, 0.5)
        yield from [(line, labels)] * (_SMALL_SET_REPEATS + 1 if example.target else 2)


def _crises() -> Iterator[tuple[Line, Labels]]:
    unhappy = {"sentiment": (Polarity.NEGATIVE, 0.5), "target": (Target.SELF, 0.5)}
    for kind, texts in care.table("crisis").items():
        labels: Labels = {"abuse": (HARMLESS, 0.5), "threat": (NO, 0.5), "tsundere": (NO, 0.5)}
        labels["crisis"] = (YES, _CRISIS_WEIGHT) if kind == care.CRISIS else (NO, _OWN_WEIGHT)
        if kind == care.CRISIS:
            labels |= unhappy
        yield from [(Line.of(text), labels) for text in texts] * _SMALL_SET_REPEATS
    for sentence in care.harmless_sentences():
        yield Line.of(sentence), {"crisis": (NO, _OWN_WEIGHT)}


def _everyday_chat() -> Iterator[tuple[Line, Labels]]:
    """The intents' examples. A tenth teaches no intent, to set the blend of the two models on."""
    ordinary = {example.text: example for example in everyday_lines()}
    for intent, text in intents.labelled_examples():
        line, labels = Line.of(text), Labels()
        if example := ordinary.get(text):
            labels = _background(line) | {"abuse": (HARMLESS, 0.4), "threat": (NO, 0.2)}
            labels["crisis"] = (NO, 0.4)
            if example.sentiment:
                labels["sentiment"] = (example.sentiment, 0.4)
            if example.target:
                labels["target"] = (example.target, 0.4)
        if intent in FAREWELLS:
            labels |= {"farewell": (YES, 0.4), "crisis": (NO, 0.4)}
        if tenth(text):
            labels["intent"] = (intent, 1.0)
        if not labels:
            continue
        # Half as players type it, with no closing mark. In Japanese that can change the sense.
        bare = Line.of(text.rstrip(".!?") or text) if text.isascii() else line
        yield from [(line, labels), (bare, labels)] * (_INTENT_REPEATS // 2)

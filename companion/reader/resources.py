"""The cues, patterns, profile and weights that ship with the package, each read on first use."""

from functools import cache
from pathlib import Path

from agl.core.shipped import read_toml
from agl.text.classifier import LinearClassifier
from companion.domain.reading import Profile, TsundereKind
from companion.domain.reading.composing import Interpretations
from companion.domain.reading.cues import Cue, CueDefinition, Lexicon
from companion.domain.reading.evidence import WHOLE_LINE_SIGNS, Patterns, Recipe
from companion.domain.reading.judging import Models
from companion.domain.reading.opinions import OpinionQuestion

DATA = Path(__file__).parent.parent / "data" / "reading"
LANGUAGES = ("ja", "en")
WEIGHTS = {
    question: DATA / "weights" / f"{question}.npz"
    for question in (OpinionQuestion.TSUNDERE, OpinionQuestion.FAREWELL, OpinionQuestion.CRISIS)
}


@cache
def default_profile() -> Profile:
    """Mari's."""
    return Profile.from_dict(read_toml(DATA / "mari.toml"))


@cache
def lexicon() -> Lexicon:
    return Lexicon(
        CueDefinition(Cue(name), **fields)
        for language in LANGUAGES
        for name, fields in read_toml(DATA / "cues" / f"{language}.toml").items()
    )


@cache
def patterns() -> Patterns:
    def part(choices: str) -> frozenset[str]:
        return frozenset(s if s in WHOLE_LINE_SIGNS else Cue(s) for s in choices.split("|"))

    def recipes(listed: list[list[str]]) -> list[Recipe]:
        return [[part(choices) for choices in recipe] for recipe in listed]

    written = read_toml(DATA / "patterns.toml")
    kinds = {TsundereKind(kind): recipes(listed) for kind, listed in written["kinds"].items()}
    return Patterns(kinds, recipes(written["unmistakable"]))


@cache
def interpretations() -> Interpretations:
    return Interpretations(**read_toml(DATA / "interpretations.toml"))


@cache
def models() -> Models:
    return {question: LinearClassifier.load(path) for question, path in WEIGHTS.items()}

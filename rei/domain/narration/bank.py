"""The line bank: topics of rules, the scenes that draw on them, and the words that fill slots."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Self

Signals = Mapping[str, object]

SLOT = re.compile(r"\{(\w+)\}")


class Locale(StrEnum):
    EN = "en"
    ZH = "zh"


@dataclass(frozen=True, slots=True)
class SignalTest:
    """`multiway`, `!multiway`, `street=flop|turn` or `!street=river`."""

    signal: str
    values: frozenset[str]
    negated: bool

    @classmethod
    def parse(cls, text: str) -> Self:
        signal, _, values = text.removeprefix("!").partition("=")
        return cls(signal, frozenset(values.split("|") if values else ()), text.startswith("!"))

    def holds(self, signals: Signals) -> bool:
        value = signals.get(self.signal)
        return (str(value) in self.values if self.values else bool(value)) != self.negated


@dataclass(frozen=True, slots=True)
class LineTemplate:
    text: str
    slots: frozenset[str]

    @classmethod
    def parse(cls, text: str) -> Self:
        return cls(text, frozenset(name.lower() for name in SLOT.findall(text)))


@dataclass(frozen=True, slots=True)
class LineRule:
    conditions: tuple[SignalTest, ...]
    wordings: Mapping[Locale, tuple[LineTemplate, ...]]
    covers: frozenset[str]  # topics that need no note once this is said

    def applies(self, signals: Signals) -> bool:
        return all(condition.holds(signals) for condition in self.conditions)


@dataclass(frozen=True, slots=True)
class SceneTopics:
    """The topics that a key line's two halves and its details are taken from."""

    lead: str
    points: tuple[str, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class LineBank:
    scenes: Mapping[str, SceneTopics]
    topics: Mapping[str, tuple[LineRule, ...]]  # each from its most specific rule to its least
    words: Mapping[Locale, Mapping[str, str]]

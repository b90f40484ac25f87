"""The shipped tables, which every game starts from."""

from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

from agl.core.shipped import read_toml
from emotion.domain.conditions import parse_condition
from emotion.domain.guessing import EventLexicon, Guess
from emotion.domain.rulebook import (
    Contradiction,
    Emotion,
    EmotionProfile,
    Multiplier,
    Rule,
    Rulebook,
)

DATA = Path(__file__).parent / "data"


@cache
def table(name: str) -> dict[str, Any]:
    return read_toml(DATA / f"{name}.toml")


@cache
def prompt() -> str:
    return (DATA / "prompt.txt").read_text("utf-8").strip()


@cache
def rulebook() -> Rulebook:
    rules, profiles = table("rules"), table("profiles")
    return Rulebook(
        emotions={name: Emotion(name, **row) for name, row in table("emotions").items()},
        rules=tuple(map(_rule, rules["rules"])),
        multipliers=tuple(map(_multiplier, rules["multipliers"])),
        contradictions=tuple(
            Contradiction(
                frozenset(row.get("types", [])), parse_condition(row["when"]), row["note"]
            )
            for row in rules["contradictions"]
        ),
        vocabulary={key: frozenset(words) for key, words in rules["vocabulary"].items()},
        personalities={name: _profile(name, row) for name, row in profiles["personality"].items()},
        regions={name: _profile(name, row) for name, row in profiles["region"].items()},
    )


@cache
def lexicon() -> EventLexicon:
    plain = [rule for rule in rulebook().rules if not rule.condition.tests]
    shipped = {rule.event_type: Guess(rule.emotion, float(rule.intensity)) for rule in plain}
    return EventLexicon.of(table("event_words"), shipped)


def _rule(row: dict[str, Any]) -> Rule:
    when = row.get("when", "")
    return Rule(
        row["type"],
        parse_condition(when),
        row["emotion"],
        _exact(row["intensity"]),
        row["reasoning"],
        label=f"{row['type']} when {when}" if when else row["type"],
    )


def _multiplier(row: dict[str, Any]) -> Multiplier:
    return Multiplier(
        name=row["name"],
        condition=parse_condition(row["when"]),
        factor=_exact(row["factor"]),
        note=row["note"],
        emotions=frozenset(row.get("emotions", [])),
        skips=frozenset(row.get("skips", [])),
        confidence=row.get("confidence", 0),
        closes=row.get("closes", False),
    )


def _profile(name: str, row: dict[str, Any]) -> EmotionProfile:
    scales: dict[str, Any] = {side: _exact(row.get(side, 1)) for side in ("positive", "negative")}
    return EmotionProfile(name, **row | scales)


def _exact(number: float) -> Decimal:
    return Decimal(str(number))

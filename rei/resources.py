"""Loads REI's line bank, its policy and the patterns of the reply check from `data/`."""

import re
from functools import cache
from importlib.resources import files
from typing import Any

from agl.core.shipped import read_toml
from rei.domain.narration.bank import (
    LineBank,
    LineRule,
    LineTemplate,
    Locale,
    SceneTopics,
    SignalTest,
)
from rei.domain.narration.narrator import Narrator
from rei.domain.online.checks.lexicon import CheckLexicon, Label, Pattern
from rei.domain.online.evidence import Measure
from rei.domain.online.hand_names import HandName
from rei.domain.policy.model import Policy

_DATA = files("rei") / "data"
POLICY_FILE = _DATA / "policy.npz"
_REFERENCE = re.compile(r"@([a-z_]+)")


def narrator_for(locale: Locale) -> Narrator:
    return Narrator(line_bank(), locale, policy())


@cache
def policy() -> Policy:
    return Policy.from_bytes(POLICY_FILE.read_bytes())


@cache
def line_bank() -> LineBank:
    folder = _DATA / "lines"
    tables = {
        file.name: read_toml(file) for file in folder.iterdir() if file.name.endswith(".toml")
    }
    scenes, words = tables.pop("scenes.toml"), tables.pop("words.toml")
    return LineBank(
        scenes={
            name: SceneTopics(scene["lead"], tuple(scene["points"]), tuple(scene["notes"]))
            for name, scene in scenes.items()
        },
        topics={
            topic: tuple(map(_rule, rules))
            for table in tables.values()
            for topic, rules in table.items()
        },
        words={
            locale: {
                f"{group}.{key}": translations[place]
                for group, terms in words.items()
                for key, translations in terms.items()
            }
            for place, locale in enumerate(Locale)
        },
    )


def _rule(row: dict[str, Any]) -> LineRule:
    return LineRule(
        conditions=tuple(map(SignalTest.parse, row.get("when", "").split())),
        wordings={locale: tuple(map(LineTemplate.parse, row[locale])) for locale in Locale},
        covers=frozenset(row.get("covers", "").split()),
    )


@cache
def lexicon() -> CheckLexicon:
    tables: dict[str, Any] = {}
    sources: dict[str, list[str]] = {}
    for file in (_DATA / "online" / "checks").iterdir():
        tables |= read_toml(file)
        sources |= tables.pop("patterns")

    def expand(choices: list[str]) -> str:
        return _REFERENCE.sub(lambda name: f"(?:{expand(sources[name[1]])})", "|".join(choices))

    def pattern(choices: list[str]) -> Pattern:
        # In ASCII mode a word also ends where Chinese begins.
        return re.compile(expand(choices), re.IGNORECASE | re.ASCII)

    return CheckLexicon(
        patterns={name: pattern(choices) for name, choices in sources.items()},
        hands={HandName(name): pattern(choices) for name, choices in tables["hands"].items()},
        labels=tuple(
            Label(
                measures=tuple(map(Measure, row["measures"])),
                is_share=row.get("share", False),
                before=pattern(row["before"]) if "before" in row else None,
                after=pattern(row["after"]) if "after" in row else None,
            )
            for row in tables["labels"]
        ),
        ranks={word: int(rank) for word, rank in _by_word(tables["ranks"]).items()},
        suits=_by_word(tables["suits"]),
        numerals={word: int(value) for word, value in _by_word(tables["numerals"]).items()},
        simplified=str.maketrans(tables["simplified"]["from"], tables["simplified"]["to"]),
    )


def _by_word(table: dict[str, str]) -> dict[str, str]:
    return {word: meaning for meaning, words in table.items() for word in words.split()}

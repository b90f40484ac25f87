"""Reads REI's line bank from `data/lines`."""

from functools import cache
from importlib.resources import files
from typing import Any

from agl.core.shipped import read_toml
from rei.domain.narration.bank import Condition, LineBank, Locale, Rule, Scene, Template
from rei.domain.narration.narrator import Narrator


def narrator_for(locale: Locale) -> Narrator:
    return Narrator(line_bank(), locale)


@cache
def line_bank() -> LineBank:
    folder = files("rei") / "data" / "lines"
    tables = {
        file.name: read_toml(file) for file in folder.iterdir() if file.name.endswith(".toml")
    }
    scenes, words = tables.pop("scenes.toml"), tables.pop("words.toml")
    return LineBank(
        scenes={
            name: Scene(scene["lead"], tuple(scene["points"]), tuple(scene["notes"]))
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


def _rule(row: dict[str, Any]) -> Rule:
    return Rule(
        conditions=tuple(map(Condition.parse, row.get("when", "").split())),
        wordings={locale: tuple(map(Template.parse, row[locale])) for locale in Locale},
        covers=frozenset(row.get("covers", "").split()),
    )

"""Reads the patterns of the reply check from `data/online/checks`."""

import re
from functools import cache
from importlib.resources import files
from typing import Any

from agl.core.shipped import read_toml
from rei.domain.online.checks.lexicon import Label, Lexicon, Pattern
from rei.domain.online.evidence import Measure
from rei.domain.online.hand_names import HandName

_FOLDER = files("rei") / "data" / "online" / "checks"
_REFERENCE = re.compile(r"@([a-z_]+)")


@cache
def lexicon() -> Lexicon:
    tables: dict[str, Any] = {}
    sources: dict[str, list[str]] = {}
    for file in _FOLDER.iterdir():
        tables |= read_toml(file)
        sources |= tables.pop("patterns")

    def expand(choices: list[str]) -> str:
        return _REFERENCE.sub(lambda name: f"(?:{expand(sources[name[1]])})", "|".join(choices))

    def pattern(choices: list[str]) -> Pattern:
        # In ASCII mode a word also ends where Chinese begins.
        return re.compile(expand(choices), re.IGNORECASE | re.ASCII)

    return Lexicon(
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

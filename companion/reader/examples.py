"""The project's own model-labelled lines: `examples/` is trained on and `held-out/` never is."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from agl.core.shipped import read_toml
from companion.reader.resources import DATA


@dataclass(frozen=True)
class LabelledLine:
    text: str
    language: str
    group: str
    labels: frozenset[str]  # of tsundere, angry, abuse, threat, farewell and crisis


@cache
def labelled_lines(folder: Literal["examples", "held-out"]) -> tuple[LabelledLine, ...]:
    return tuple(
        LabelledLine(text, path.parent.name, name, frozenset(group["labels"]))
        for path in sorted((DATA / folder).glob("*/*.toml"))
        for name, group in read_toml(path).items()
        for text in group["lines"].splitlines()
    )

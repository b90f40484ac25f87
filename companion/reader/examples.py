"""The project's own model-labelled lines: `examples/` is trained on and `held-out/` never is."""

from dataclasses import dataclass
from functools import cache
from typing import Literal

from agl.core.shipped import read_toml
from agl.text.corpora import tenth
from companion.reader.resources import DATA


@dataclass(frozen=True)
class LabelledLine:
    text: str
    language: str  # its folder's name
    group: str
    labels: frozenset[str]  # of tsundere, angry, abuse, threat, farewell and crisis
    sentiment: str | None = None
    target: str | None = None

    @property
    def is_dev(self) -> bool:
        """A tenth of `examples/` is kept from training, to choose thresholds on."""
        return tenth(self.text) == 0


@cache
def labelled_lines(folder: Literal["examples", "held-out"]) -> tuple[LabelledLine, ...]:
    return tuple(
        LabelledLine(
            text,
            path.parent.name,
            name,
            frozenset(group["labels"]),
            group.get("sentiment"),
            group.get("target"),
        )
        for path in sorted((DATA / folder).glob("*/*.toml"))
        for name, group in read_toml(path).items()
        for text in group["lines"].splitlines()
    )


def training_lines() -> list[LabelledLine]:
    return [line for line in labelled_lines("examples") if not line.is_dev]

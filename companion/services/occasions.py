"""What each occasion for a reply is, for a writer or a model that is to write its lines."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from companion import resources
from companion.domain.care import Care
from companion.domain.templates import OCCASIONS, SLOTS
from companion.reader import intents

EXAMPLES_SHOWN = 4


@dataclass(frozen=True)
class OccasionBrief:
    name: str
    when: str
    #: The occasion whose lines serve while this one has none.
    otherwise: str = ""
    #: What is filled in, such as "{count}".
    slot: str = ""
    #: Every character already has the product's own lines for it.
    is_care: bool = False

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").capitalize()


def briefs(language: str, topics: Iterable[str]) -> list[OccasionBrief]:
    """The built-in occasions, then the character's topics."""
    own = [topic for topic in dict.fromkeys(topics) if topic not in OCCASIONS]
    when = resources.occasion_notes()["topic"]
    return [*_built_in(language), *(OccasionBrief(t, when.format(topic=t), "chat") for t in own)]


@cache
def _built_in(language: str) -> list[OccasionBrief]:
    notes, table = resources.occasion_notes(), resources.script().occasions
    examples = intents.examples(language)

    def when(name: str) -> str:
        quoted = ", ".join(f"“{line}”" for line in examples.get(name, [])[:EXAMPLES_SHOWN])
        return notes.get(name) or (quoted and f"The player says {quoted}")

    names = [name for name in (*table, *sorted(OCCASIONS - table.keys())) if name in OCCASIONS]
    return [
        OccasionBrief(
            str(name),
            when(name),
            table[name].otherwise if name in table else "",
            SLOTS.get(name, ""),
            is_care=name in list(Care),
        )
        for name in names
    ]

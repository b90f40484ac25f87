"""What each occasion for a reply is, for a writer or a model that is to write its lines."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from companion import resources
from companion.domain.care import Care
from companion.domain.templates import OCCASIONS, SLOTS
from companion.reader import intents
from emotion.domain.rulebook import type_matches
from emotion.services import feelings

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
    #: For a reaction to a game event, its rule without the lines.
    reaction: Mapping[str, Any] | None = None

    @property
    def title(self) -> str:
        return self.name.replace("_", " ").replace(".", " ", 1).capitalize()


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


@cache
def reaction_briefs() -> list[OccasionBrief]:
    """One for each shipped event type and emotion, paced as Mari's are."""
    notes, found = resources.occasion_notes(), []
    for rule in resources.default_character()["reactions"]:
        if rule.get("when"):
            continue
        kind = "on" if rule.get("on") else "feeling"
        pacing = {key: rule[key] for key in ("priority", "cooldown", "moment") if key in rule}
        for name in names_in(rule[kind]):
            what = feelings.describe_type(name) if kind == "on" else name
            when = notes[kind].format(what=what)
            found.append(OccasionBrief(f"{kind}.{name}", when, reaction={kind: name, **pacing}))
    return found


def missing_reactions(rules: Sequence[Mapping[str, Any]], language: str) -> list[OccasionBrief]:
    spoken = [
        (kind, pattern)
        for rule in rules
        if not rule.get("when") and any(rule["lines"].get(language, {}).values())
        for kind in ("on", "feeling")
        for pattern in names_in(rule.get(kind, ()))
    ]
    return [
        brief
        for brief in reaction_briefs()
        if not any(type_matches(f"{kind}.{pattern}", brief.name) for kind, pattern in spoken)
    ]


def names_in(value: str | Sequence[str]) -> list[str]:
    """A reaction's types or emotions, which may be one name or a list."""
    return [value] if isinstance(value, str) else list(value)

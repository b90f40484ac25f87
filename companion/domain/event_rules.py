"""A character's rules for game events, as her author writes them: what she says, what moves her."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from companion.domain.affection import HIGHEST
from companion.domain.templates import SHELF_NAMES
from emotion.domain.condition_checks import check_condition
from emotion.domain.conditions import Condition, parse_condition, placeholders
from emotion.domain.facts import Facts
from emotion.domain.rulebook import type_matches

SESSION_START, SESSION_END = "player.sessionstart", "player.sessionend"
MAX_COOLDOWN = 7 * 24 * 3600


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _checked_condition(text: str) -> str:
    check_condition(text)
    return text


def _known_shelf(name: str) -> str:
    if name not in SHELF_NAMES:
        raise ValueError(f"“{name}” is not one of {', '.join(SHELF_NAMES)}")
    return name


_Name = Annotated[
    str, StringConstraints(strip_whitespace=True, to_lower=True, min_length=1, max_length=100)
]
_Names = Annotated[tuple[_Name, ...], BeforeValidator(_as_list)]
_Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
_Language = Literal["en", "ja"]
_Shelves = dict[Annotated[str, AfterValidator(_known_shelf)], tuple[_Line, ...]]


@dataclass(frozen=True)
class GameEvent:
    """An event as a character sees it."""

    type: str
    counts_as: str
    emotion: str
    at: float  # Unix time, by the game's clock
    facts: Facts
    #: The facts as they may be spoken: in the game's own letter case.
    slots: Mapping[str, str]
    description: str  # for a prompt

    def is_a(self, event_type: str) -> bool:
        return type_matches(event_type, self.counts_as or self.type)


class _EventMatch(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    on: _Names = Field((), description="Event types; * stands for any text.")
    when: Annotated[str, AfterValidator(_checked_condition)] = ""

    @cached_property
    def condition(self) -> Condition:
        return parse_condition(self.when)

    def covers(self, event_type: str, facts: Facts) -> bool:
        is_named = any(type_matches(pattern, event_type) for pattern in self.on)
        return is_named and self.condition.holds(facts)


class ReactionRule(_EventMatch):
    feeling: _Names = Field((), description="Events' emotions, in place of `on`.")
    priority: int = Field(50, ge=0, le=100)
    cooldown: float = Field(60, ge=0, le=MAX_COOLDOWN, description="In seconds.")
    emotion: _Name | None = Field(None, description="Hers, where it is not the event's.")
    lines: dict[_Language, _Shelves]
    recap: dict[_Language, _Line] = Field({}, description="Her answer to “did you see that?”")
    moment: _Line | None = Field(None, description="What she remembers, such as “Won a match”.")

    @model_validator(mode="after")
    def _has_one_trigger(self) -> Self:
        if bool(self.on) == bool(self.feeling):
            raise ValueError("give either “on”, an event type, or “feeling”, an emotion")
        return self

    @cached_property
    def key(self) -> str:
        """Names the rule in stored cooldowns, whatever happens to its lines or its place."""
        return f"{' '.join(self.on or self.feeling)}|{self.when}"

    @property
    def texts(self) -> Iterable[str]:
        for shelves in self.lines.values():
            for lines in shelves.values():
                yield from lines
        yield from (*self.recap.values(), self.moment or "")


class AffectionRule(_EventMatch):
    on: Annotated[_Names, Field(min_length=1)]
    delta: int = Field(ge=-HIGHEST, le=HIGHEST)


@dataclass(frozen=True)
class EventRules:
    reactions: Sequence[ReactionRule] = ()
    affection: Sequence[AffectionRule] = ()
    daily_cap: int = 0

    @cached_property
    def fields(self) -> frozenset[str]:
        """Every fact that a condition tests or a line names."""
        tested = (rule.condition.keys for rule in (*self.reactions, *self.affection))
        named = (placeholders(text) for rule in self.reactions for text in rule.texts)
        return frozenset().union(*tested, *named)

    def reactions_to(self, event: GameEvent) -> list[ReactionRule]:
        """By its own type, then by the type that it counts as, then by its emotion."""
        ranked = sorted(self.reactions, key=lambda rule: -rule.priority)
        by_type = [
            rule
            for name in filter(None, (event.type, event.counts_as))
            for rule in ranked
            if rule.covers(name, event.facts)
        ]
        by_emotion = (rule for rule in ranked if event.emotion in rule.feeling)
        return by_type + [rule for rule in by_emotion if rule.condition.holds(event.facts)]

    def affection_for(self, event: GameEvent) -> int:
        """What the first rule that covers it gives or takes, before the day's cap."""
        names = filter(None, (event.type, event.counts_as))
        covering = (it for name in names for it in self.affection if it.covers(name, event.facts))
        return next((rule.delta for rule in covering), 0)

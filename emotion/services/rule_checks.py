"""Finds a game's rules that can never fire, or probably never will."""

from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from agl.core.models import Game
from emotion import defaults
from emotion.domain.condition_checks import check_condition, implies
from emotion.domain.conditions import QUOTES, BadCondition
from emotion.domain.facts import KNOWN_FIELDS, Unreadable, near_miss, read_facts
from emotion.domain.rulebook import Rule, Rulebook, type_matches
from emotion.models import Event, EventRule
from emotion.services.rulebooks import engine_of
from emotion.services.submissions import meant_type

EVENTS_SAMPLED = 2000

#: Its type, data and context.
SentEvent = tuple[str, dict[str, Any], dict[str, Any]]


@dataclass(frozen=True)
class HiddenRule:
    rule: Rule
    by: Rule

    def __str__(self) -> str:
        if implies(self.by.condition, self.rule.condition) and type_matches(
            self.rule.event_type, self.by.event_type
        ):
            return (
                f"“{self.rule.label}” is the same rule as “{self.by.label}”: letter case, _ and - "
                "do not matter. Keep one of them."
            )
        return (
            f"“{self.rule.label}” would never fire, since “{self.by.label}” is tried first and "
            f"covers all its events. Give it a priority above {self.by.priority}."
        )


def hidden_rules(book: Rulebook) -> Iterator[HiddenRule]:
    return filter(None, (_hidden(book, rule) for rule in book.rules if rule.is_own))


def _hidden(book: Rulebook, rule: Rule) -> HiddenRule | None:
    # A pattern read as a type meets the patterns that cover all of it.
    rivals = book.for_type(rule.event_type).rules
    earlier = rivals[: rivals.index(rule)]
    return next(
        (HiddenRule(rule, by) for by in earlier if implies(rule.condition, by.condition)), None
    )


def problem_of(row: EventRule) -> str | None:
    """Why a stored rule does not do what it seems to."""
    try:
        check_condition(row.condition)
    except BadCondition as error:
        return str(error)
    book, rule = engine_of(row.game_id).book, row.as_rule()
    hidden = _hidden(book, rule) if rule in book.for_type(rule.event_type).rules else None
    return str(hidden) if hidden else None


def recent_events(game: Game) -> list[SentEvent]:
    latest = Event.objects.filter(game=game).order_by("-created_at")[:EVENTS_SAMPLED]
    return list(latest.values_list("type", "data", "context"))


def advice(row: EventRule, sent: list[SentEvent]) -> Iterator[str]:
    """Where a rule differs from the shipped names, or from what the game has lately sent."""
    rule, shipped = row.as_rule(), defaults.rulebook()
    types = {name for name, _, _ in sent}
    covered = {name for name in types if type_matches(row.event_type, name)}
    matching = [(data, context) for name, data, context in sent if name in covered]
    if not (matching or rule.is_pattern or shipped.for_type(row.event_type).rules):
        meant = meant_type(row.event_type, (*shipped.event_types, *sorted(types)))
        if meant and meant != row.counts_as:
            yield f"The game has not sent {row.event_type} lately. Did you mean {meant}?"

    wanted, seen = frozenset(rule.condition.keys), set[str]()
    for data, context in matching:
        try:
            seen.update(read_facts(data, context, wanted)[0])
        except Unreadable:
            continue
    for test in rule.condition.tests:
        if test.key in seen:
            continue
        if test.key in KNOWN_FIELDS:
            words = shipped.vocabulary.get(test.key, frozenset())
            for value in set(map(str, test.values)) - words:
                for close in get_close_matches(value, words, 1, 0.8):
                    yield f"{test.name} is compared with “{value}”. Did you mean {close}?"
        elif matching:
            similar = get_close_matches(test.key, seen, 1)
            hint = f" Did you mean {similar[0]}?" if similar else ""
            yield f"No recent {row.event_type} event has the field {test.name}.{hint}"
        elif test.name[0] not in QUOTES and "." not in test.key and (meant := near_miss(test.key)):
            yield f"{test.name} is taken as a field of the game's own. The shipped one is {meant}."

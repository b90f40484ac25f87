"""The small language in which rules say when they apply.

>>> condition = parse_condition("killCount >= 2 and rarity = epic or legendary and not inCombat")
>>> condition.holds({"killcount": 3, "rarity": "epic"})
True
"""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass, field

from emotion.domain.facts import (
    COUNT,
    FALSE,
    FLAG,
    FLAGS,
    KNOWN_FIELDS,
    NUMBER,
    SECONDS,
    TRUE,
    Facts,
    Value,
    clean,
    key_of,
)

NAME = r"[^\W\d][\w.-]*"
# Quotes around a name or a value say that it is meant as written, however odd it looks.
FIELD = rf"""{NAME}|"{NAME}"|'{NAME}'"""
QUOTES = "\"'"
COMPARISON = re.compile(rf"({FIELD})\s*(>=|<=|!=|==|=|>|<)\s*([^<>=!]+)")
BARE_FLAG = re.compile(rf"(not\s+)?({FIELD})", re.IGNORECASE)
PLACEHOLDER = re.compile(rf"\{{({NAME})\}}")
ORDERINGS: dict[str, Callable[[float, float], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}


class BadCondition(ValueError):
    """Its message is for the person who wrote the condition."""


@dataclass(frozen=True)
class Test:
    key: str
    comparison: str
    values: tuple[Value, ...]
    #: The name and the values as they were typed.
    name: str = field(default="", compare=False)
    options: tuple[str, ...] = field(default=(), compare=False)

    def holds(self, facts: Facts) -> bool:
        fact, first = facts.get(self.key), self.values[0]
        if ordering := ORDERINGS.get(self.comparison):
            return isinstance(fact, int | float) and ordering(fact, float(first))
        if first in (TRUE, FALSE):  # a flag that was not sent is off
            fact = FALSE if fact is None else FLAGS.get(fact)
        return (fact in self.values) == (self.comparison == "=")


@dataclass(frozen=True)
class Condition:
    tests: tuple[Test, ...] = ()

    def holds(self, facts: Facts) -> bool:
        return all(test.holds(facts) for test in self.tests)

    @property
    def keys(self) -> set[str]:
        return {test.key for test in self.tests}


def parse_condition(text: str) -> Condition:
    """Tests joined by `and`. No text always holds."""
    if not text.strip():
        return Condition()
    parts = re.split(r"\s+and\s+", text.strip(), flags=re.IGNORECASE)
    return Condition(tuple(map(_parse_test, parts)))


def placeholders(template: str) -> set[str]:
    return {key_of(name) for name in PLACEHOLDER.findall(template)}


def fill(template: str, facts: Facts) -> str:
    """Not str.format: staff write these, and must not reach Python's attributes."""
    return PLACEHOLDER.sub(lambda found: str(facts.get(key_of(found[1]), "none")), template)


def _parse_test(text: str) -> Test:
    if flag := BARE_FLAG.fullmatch(text):
        name, comparison, options = flag[2], "=", [FALSE if flag[1] else TRUE]
    elif compared := COMPARISON.fullmatch(text):
        name, comparison = compared[1], compared[2].replace("==", "=")
        options = re.split(r"\s+or\s+", compared[3], flags=re.IGNORECASE)
    else:
        raise BadCondition(
            f"“{text}” cannot be read. Write tests such as “killCount >= 2”, "
            "“rarity = epic or legendary” or “not inCombat”, joined by “and”."
        )
    bare = name.strip(QUOTES)
    values = tuple(_parse_value(bare, comparison, option) for option in options)
    if comparison in ORDERINGS and (len(values) > 1 or isinstance(values[0], str)):
        raise BadCondition(f"“{text}” needs one number after {comparison}.")
    return Test(key_of(bare), comparison, values, name, tuple(map(str.strip, options)))


def _parse_value(name: str, comparison: str, text: str) -> Value:
    value = clean(text.strip().strip(QUOTES))
    known = KNOWN_FIELDS.get(key_of(name))
    if value is None:
        raise BadCondition(f"{name} is compared with nothing.")
    if known is None:
        return value
    if comparison in ORDERINGS and known.kind not in (COUNT, NUMBER, SECONDS):
        raise BadCondition(f"{known.name} is {known.kind.expected}, so it has no order.")
    read = known.kind.read(value)
    if read is None or (read in (TRUE, FALSE) and known.kind is not FLAG):
        raise BadCondition(f"{known.name} is {known.kind.expected}, never “{value}”.")
    return read

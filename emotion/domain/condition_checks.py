"""Finds conditions that can be read but do not say what their writer meant.

These checks run when a condition is saved. One that is already stored is read as it always was.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

from agl.text.resources import english_ranks
from emotion.domain.conditions import QUOTES, BadCondition, Condition, Test, parse_condition
from emotion.domain.event_names import written_words
from emotion.domain.facts import FALSE, KNOWN_FIELDS, LOOKALIKES, TRUE, Value, near_miss

SECTION = re.compile(r"(?<![\w.\"'])(?:event\.)?(?:data|context)\.(?=\w)", re.IGNORECASE)
KEYWORDS = {"and", "or", "not"}
SYNTAX_IN_VALUE = re.compile(
    r"[,，、;|&()\[\]{}*“”‘’]|^(?:and|or|not)\b\s|\s(?:and|or|not)$", re.IGNORECASE
)
#: Other languages' ways of writing a condition, and ours.
REWRITES = [
    (re.compile(pattern, re.IGNORECASE), ours)
    for pattern, ours in [
        (r"[()\[\]{}“”‘’]", ""),
        (r"(?<=\d),(?=\d{3}\b)", ""),
        (r"===", "="),
        (r"!==|<>|≠|\s+is\s+not\s+|=\s*not\s+", " != "),
        (r"=>|≥", ">="),
        (r"=<|≤", "<="),
        (r"\s+(?:is|in)\s+", " = "),
        (r"!(?=\w)", "not "),
        (r"&+|;|[,，、](?=\s*[\w.]+\s*[<>=!])", " and "),
        (r"\|+|[,，、](?:\s*or\b)?", " or "),
        (r"\b([\w.]+)\s*==?\s*([^<>=!]+?)\s+or\s+\1\s*==?", r"\1 = \2 or "),
        (r"^\s*(?:and|or|if|when)\s|\s(?:and|or|not)\s*$", ""),
        (SECTION.pattern, ""),
        (r"\s+", " "),
    ]
]
ANOTHER_WORD = "\0"


def check_condition(text: str) -> Condition:
    """As `parse_condition`, but also raises BadCondition for one that would never fire.

    >>> check_condition("rarity = epic, legendary")  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    emotion.domain.conditions.BadCondition: ... Did you mean “rarity = epic or legendary”?...
    """
    try:
        return _checked(text)
    except BadCondition as error:
        rewritten = text
        for pattern, ours in REWRITES:
            rewritten = pattern.sub(ours, rewritten)
        try:
            _checked(rewritten)
        except BadCondition:
            raise error from None
        raise BadCondition(f"{error} Did you mean “{rewritten.strip()}”?") from None


def quoted(text: str) -> str:
    """A stored condition with the same meaning, and quotes around what the checks would refuse.

    >>> quoted("title = Run, Lola and kilCount > 1")
    'title = "Run, Lola" and "kilCount" > 1'
    """
    tests = parse_condition(text).tests
    if not any(_name_problem(test) or any(map(_holds_syntax, test.options)) for test in tests):
        return text
    parts = []
    for test in tests:
        name = f'"{test.name}"' if _name_problem(test) else test.name
        options = (f'"{option}"' if _holds_syntax(option) else option for option in test.options)
        parts.append(f"{name} {test.comparison} {' or '.join(options)}")
    return " and ".join(parts)


def implies(narrow: Condition, wide: Condition) -> bool:
    """Whether `wide` holds for every event for which `narrow` does.

    >>> implies(parse_condition("killCount > 4 and mvp"), parse_condition("killCount >= 2"))
    True
    """
    return all(
        _passes(wide, key, value)
        for key in wide.keys
        for value in _telling_values(key, narrow, wide)
        if _passes(narrow, key, value)
    )


def _checked(text: str) -> Condition:
    condition = parse_condition(text)
    for test in condition.tests:
        if problem := _name_problem(test):
            raise BadCondition(problem)
        for option in filter(_holds_syntax, test.options):
            raise BadCondition(
                f"“{option}” would be one value. Join values with “or” and tests with “and”, "
                "or put it in straight quotes if the game sends just that."
            )
        if not any(_passes(condition, test.key, v) for v in _telling_values(test.key, condition)):
            raise BadCondition(
                f"No value of {test.name} can pass this. To allow several, write "
                f"“{test.name} = a or b”, or make a rule for each."
            )
    return condition


def _name_problem(test: Test) -> str | None:
    name = test.name
    if name[0] in QUOTES or test.key in KNOWN_FIELDS:
        return None
    if name.lower() in KEYWORDS:
        return f"“{name}” needs a test after it."
    if SECTION.match(name):
        return f"Leave out “{name.partition('.')[0]}.”: fields are found in data and context alike."
    # `skillCount` is as near to `killCount` as `kilCount` is, but is made of real words.
    is_misspelt = any(word not in english_ranks() for word in written_words(name))
    if is_misspelt and "." not in name and test.key not in LOOKALIKES and near_miss(test.key):
        return (
            f"Did you mean {near_miss(test.key)}? If the game does send {name}, "
            f'put the name in quotes: "{name}".'
        )
    return None


def _holds_syntax(option: str) -> bool:
    is_quoted = option[0] in QUOTES and option[-1] == option[0] and option[0] not in option[1:-1]
    return not is_quoted and bool(SYNTAX_IN_VALUE.search(option))


def _passes(condition: Condition, key: str, value: Value | None) -> bool:
    facts = {} if value is None else {key: value}
    return all(test.holds(facts) for test in condition.tests if test.key == key)


def _telling_values(key: str, *conditions: Condition) -> Iterator[Value | None]:
    """One value from each range that the conditions' tests of a field can tell apart."""
    named = {
        v for each in conditions for test in each.tests if test.key == key for v in test.values
    }
    numbers = sorted(value for value in named if not isinstance(value, str))
    values = {*named, TRUE, FALSE, ANOTHER_WORD, *(n + step for n in numbers for step in (-1, 1))}
    values.update((low + high) / 2 for low, high in pairwise(numbers))
    yield None
    known = KNOWN_FIELDS.get(key)
    yield from (value for value in values if not known or known.kind.read(value) is not None)

"""Reads an event's `data` and `context` into facts, however the client's engine wrote them."""

import math
import re
import reprlib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import timedelta
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, TypeAlias

from agl.core.names import normalize_key

# Flags are words, since True == 1 would let two different events share a cache key.
Value: TypeAlias = int | float | str
#: By folded name.
Facts: TypeAlias = dict[str, Value]

TRUE, FALSE = "true", "false"
FLAGS: dict[Value, str] = {TRUE: TRUE, "yes": TRUE, 1: TRUE, FALSE: FALSE, "no": FALSE, 0: FALSE}
MAX_COUNT = 10**9
MAX_WORD_LENGTH = 200
MAX_WARNINGS = 10
NEAR_MISS_SIMILARITY = 0.8
TIME_SPAN = re.compile(r"(?:(\d{1,4})\.)?(\d{1,4}):(\d\d):(\d\d(?:\.\d+)?)", re.ASCII)


class Unreadable(ValueError):
    def __init__(self, attr: str, message: str) -> None:
        super().__init__(message)
        self.attr = attr


def clean(raw: Any) -> Value | None:
    """The plain value of a JSON scalar, or None for null, "" and anything nested.

    >>> clean("3"), clean(3.0), clean("False"), clean(" Epic "), clean("")
    (3, 3, 'false', 'epic', None)
    """
    if isinstance(raw, bool):
        return TRUE if raw else FALSE
    if isinstance(raw, str):
        word = raw.strip().lower()[:MAX_WORD_LENGTH]
        try:
            raw = float(word)
        except ValueError:
            return word or None
        if not math.isfinite(raw):
            return word
    if isinstance(raw, float):
        return int(raw) if raw.is_integer() and abs(raw) <= MAX_COUNT else raw
    return raw if isinstance(raw, int) else None


def _seconds(span: str) -> float | None:
    """A .NET TimeSpan, or a clock's reading.

    >>> _seconds("1.02:00:00"), _seconds("0:12:31.5"), _seconds("12:31")
    (93600, 751.5, None)
    """
    if not (found := TIME_SPAN.fullmatch(span)):
        return None
    days, hours, minutes, seconds = map(float, found.groups("0"))
    total = timedelta(days=days, hours=hours, minutes=minutes, seconds=seconds).total_seconds()
    return int(total) if total.is_integer() else total


@dataclass(frozen=True)
class FactKind:
    expected: str
    read: Callable[[Value], Value | None]


COUNT = FactKind(
    f"a whole number from 0 to {MAX_COUNT:,}",
    lambda value: value if isinstance(value, int) and 0 <= value <= MAX_COUNT else None,
)
NUMBER = FactKind("a number", lambda value: None if isinstance(value, str) else value)
SECONDS = FactKind(
    "a number of seconds", lambda value: _seconds(value) if isinstance(value, str) else value
)
FLAG = FactKind("true or false", FLAGS.get)
WORD = FactKind("a word", str)


@dataclass(frozen=True)
class KnownField:
    name: str
    kind: FactKind
    home: str = "data"
    #: Games also use the name for something else, which is fine where no rule tests it.
    is_ambiguous: bool = False


KNOWN_FIELDS = {
    normalize_key(field.name): field
    for field in [
        KnownField("killCount", COUNT),
        KnownField("isLegendary", FLAG),
        KnownField("mvp", FLAG),
        KnownField("deathStreak", COUNT),
        KnownField("rarity", WORD),
        KnownField("level", COUNT, is_ambiguous=True),
        KnownField("comboLength", COUNT),
        KnownField("duration", SECONDS),
        KnownField("winStreak", COUNT),
        KnownField("lossStreak", COUNT),
        KnownField("difficulty", WORD),
        KnownField("playerHealth", NUMBER, "context"),
        KnownField("playerLevel", COUNT, "context"),
        KnownField("inCombat", FLAG, "context"),
    ]
}
ALIASES = {"ismvp": "mvp"}
# Near in meaning, where the spelling alone would not tell.
LOOKALIKES = {
    "health": "playerhealth",
    "hp": "playerhealth",
    "kills": "killcount",
    "combo": "combolength",
    "combocount": "combolength",
    "losestreak": "lossstreak",
    "losingstreak": "lossstreak",
    "winningstreak": "winstreak",
}


def key_of(name: str) -> str:
    folded = normalize_key(name)
    return ALIASES.get(folded, folded)


def read_facts(
    data: Mapping[str, Any],
    context: Mapping[str, Any],
    own_fields: frozenset[str] = frozenset(),
    tested: frozenset[str] = frozenset(),
) -> tuple[Facts, list[str]]:
    """The facts, and warnings for the developer.

    `own_fields` are all that the game's rules read, and `tested` those that pick this event's rule.
    """
    facts: Facts = {}
    warnings: list[str] = []
    for section, fields in (("data", data), ("context", context)):
        for name, raw in fields.items():
            key, value = key_of(name), clean(raw)
            if value is None and key in _parents(own_fields):
                facts = dict(_nested(key, raw, own_fields)) | facts
            if known := KNOWN_FIELDS.get(key):
                try:
                    value = _read_known(known, value, raw, f"{section}.{name}")
                except Unreadable:
                    if key in tested or not known.is_ambiguous:
                        raise
                    known = None
            elif (meant := near_miss(key)) and not (
                key in own_fields or key in _parents(own_fields)
            ):
                warnings.append(f"{section}.{name[:64]} is not read. Did you mean {meant}?")
            if value is None or facts.setdefault(key, value) == value or not known:
                continue
            if section == known.home:
                facts[key] = value
            warnings.append(f"{known.name} was given twice. {facts[key]} was used.")
    health = facts.get("playerhealth", 0)
    if not isinstance(health, str) and (not 0 <= health <= 100 or 0 < health < 1):
        warnings.append(f"playerHealth is a percentage from 0 to 100, but {health} was given.")
    return facts, warnings[:MAX_WARNINGS]


@lru_cache(maxsize=256)
def _parents(paths: frozenset[str]) -> frozenset[str]:
    """The objects on the way to nested fields: `boss` for `boss.hp`."""
    return frozenset(path[:at] for path in paths for at, char in enumerate(path) if char == ".")


def _nested(parent: str, raw: Any, wanted: frozenset[str]) -> Iterator[tuple[str, Value]]:
    for name, item in raw.items() if isinstance(raw, dict) else ():
        path = f"{parent}.{normalize_key(name)}"
        if path in wanted and (value := clean(item)) is not None:
            yield path, value
        elif path in _parents(wanted):
            yield from _nested(path, item, wanted)


@lru_cache(maxsize=1024)
def near_miss(key: str) -> str | None:
    """The known field that a folded name was probably meant to be."""
    close = get_close_matches(key, [*KNOWN_FIELDS, *ALIASES], 1, NEAR_MISS_SIMILARITY)
    meant = LOOKALIKES.get(key) or (key_of(close[0]) if close else None)
    return KNOWN_FIELDS[meant].name if meant else None


def _read_known(field: KnownField, value: Value | None, raw: Any, attr: str) -> Value | None:
    if value is None and not isinstance(raw, dict | list):
        return None
    read = None if value is None else field.kind.read(value)
    if read is None:
        given = reprlib.repr(raw)
        raise Unreadable(attr, f"{field.name} should be {field.kind.expected} (got {given}).")
    return read

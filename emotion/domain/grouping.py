"""What the model is told of an event. Events that come out alike here share one answer."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from agl.core.names import MAX_NAME_LENGTH
from emotion.domain.facts import FALSE, FLAG, KNOWN_FIELDS, TRUE, Facts, Value, clean, key_of

MAX_OWN_FIELDS = 20
#: This runs inside a transaction, so the rest of a large event is not looked at.
MAX_FIELDS_READ = 200
STREAK_BANDS = {0: "none", 1: "1-2", 3: "3-4", 5: "5-9", 10: "10 or more"}
#: Each band's lower bound and its name.
BANDS: dict[str, dict[int, str]] = {
    "playerhealth": {0: "critical", 20: "low", 50: "medium", 80: "high"},
    "killcount": {0: "none", 1: "single", 2: "multi", 5: "rampage"},
    "deathstreak": STREAK_BANDS,
    "winstreak": STREAK_BANDS,
    "lossstreak": STREAK_BANDS,
    "combolength": {0: "under 5", 5: "5-9", 10: "10 or more"},
    "duration": {0: "under 10 minutes", 600: "under 1 hour", 3600: "1-2 hours", 7201: "longer"},
    "playerlevel": {0: "under 10", 10: "10-49", 50: "50 or more"},
}
WORD_BREAK = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|[\W_]+")
ID_AND_TIME_WORDS = re.compile(
    r"ids?|[gu]?uid|at|ts|time|timestamp|date|elapsed|frame|tick|seq|sequence|email"
)
RUN_TOGETHER_IDS = re.compile(
    r"(player|user|event|match|session|account|game|request|killer|victim|target|entity)id$"
    r"|timestamp|(player|user|nick)name"
)
ID_OR_TIME_VALUE = re.compile(r"[0-9a-f]{8}-?[0-9a-f]{4}-?[0-9a-f-]{12,}|\d{4}-\d\d-\d\d.*")
SMALLEST_EPOCH = 10**9


def grouped_facts(facts: Facts, *sections: Mapping[str, Any]) -> dict[str, Value]:
    """Known facts in bands, then the game's own fields without ids and times.

    >>> grouped_facts({"playerhealth": 12}, {"matchId": 7, "boss": {"name": "Hydra"}})
    {'playerHealth': 'critical', 'boss.name': 'hydra'}
    """
    known = {
        field.name: _band(key, facts[key])
        for key, field in KNOWN_FIELDS.items()
        if key in facts and not (field.kind is FLAG and facts[key] == FALSE)
    }
    own: dict[str, Value] = {}
    for section in sections:
        unknown = ((name, raw) for name, raw in section.items() if key_of(name) not in KNOWN_FIELDS)
        own.update(field for field in islice(_own_fields(unknown), MAX_FIELDS_READ) if field)
    return known | dict(sorted(own.items())[:MAX_OWN_FIELDS])


def _band(key: str, value: Value) -> Value:
    if key not in BANDS or isinstance(value, str):
        return value
    bounds = list(BANDS[key])
    return BANDS[key][bounds[max(bisect_right(bounds, value) - 1, 0)]]


def _own_fields(
    fields: Iterable[tuple[Any, Any]], prefix: str = ""
) -> Iterator[tuple[str, Value] | None]:
    """Yields None for a field that is left out, so that the caller can limit the work."""
    for key, raw in fields:
        name, value = str(key)[:MAX_NAME_LENGTH], clean(raw)
        path = prefix + key_of(name)
        if value not in (TRUE, FALSE) and _names_an_id_or_time(name):  # isFirstTime is a flag
            yield None
        elif isinstance(raw, dict | list):
            yield None
            nested = raw.items() if isinstance(raw, dict) else enumerate(raw)
            yield from _own_fields(islice(nested, MAX_OWN_FIELDS), f"{path}.")
        elif value is None or _is_an_id_or_time(value):
            yield None
        else:
            yield path, value if isinstance(value, str) else _two_figures(value)


def _names_an_id_or_time(name: str) -> bool:
    words = [word.lower() for word in WORD_BREAK.split(name)]
    return any(map(ID_AND_TIME_WORDS.fullmatch, words)) or bool(
        RUN_TOGETHER_IDS.search(key_of(name))
    )


def _two_figures(number: float) -> Value:
    rounded = float(f"{number:.2g}")
    return int(rounded) if rounded.is_integer() else rounded


def _is_an_id_or_time(value: Value) -> bool:
    if isinstance(value, str):
        return bool(ID_OR_TIME_VALUE.fullmatch(value))
    return abs(value) >= SMALLEST_EPOCH

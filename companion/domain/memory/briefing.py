"""What the prompt is told of the past, within a fixed size and with no clock time."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

# In characters of JSON. What a part leaves unused is not passed on, so none can crowd out another.
FACTS_SIZE, RECALLED_SIZE, SUMMARY_SIZE = 1200, 1800, 800
MAX_ITEM_LENGTH = 400

_UNITS = {"year": 365 * 24 * 60, "month": 30 * 24 * 60, "day": 24 * 60, "hour": 60, "minute": 1}
_MOMENTS = timedelta(minutes=10)


@dataclass(frozen=True)
class Remembered:
    text: str
    age: timedelta
    source: str  # "player" for their own words, else "game"


@dataclass(frozen=True)
class MemoryBriefing:
    facts: Sequence[Remembered] = ()  # the most important first
    recalled: Sequence[Remembered] = ()  # the most relevant first
    summary: str = ""
    away: timedelta | None = None  # since they last spoke; None at their first line

    def to_json(self) -> dict[str, Any]:
        parts = {
            "last_spoke": "never" if self.away is None else ago(self.away),
            "facts": _fitted(self.facts, FACTS_SIZE),
            "summary": self.summary[:SUMMARY_SIZE],
            "recalled": _fitted(self.recalled, RECALLED_SIZE),
        }
        return {name: part for name, part in parts.items() if part}


def ago(age: timedelta) -> str:
    """
    >>> ago(timedelta(hours=71)), ago(timedelta(minutes=62)), ago(timedelta(seconds=5))
    ('3 days ago', '1 hour ago', 'moments ago')
    """
    if age < _MOMENTS:
        return "moments ago"
    minutes = age / timedelta(minutes=1)
    unit = next(name for name, length in _UNITS.items() if minutes >= 0.9 * length)
    count = round(minutes / _UNITS[unit])
    return f"{count} {unit}{'s' * (count > 1)} ago"


def _fitted(memories: Sequence[Remembered], size: int) -> list[dict[str, str]]:
    items = []
    for memory in memories:
        item = {
            "from": memory.source,
            "when": ago(memory.age),
            "text": memory.text[:MAX_ITEM_LENGTH],
        }
        length = len(json.dumps(item, ensure_ascii=False))
        if length <= size:
            items.append(item)
            size -= length
    return items

"""Reads a file of events: JSON Lines, or the same events as a JSON array or a batch body."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from agl.core.names import normalize_key

COMMENT_MARKS = ("#", "//", "```")
# What `jq` and editors leave between values.
BETWEEN_VALUES = " \t\n,"


@dataclass(frozen=True)
class Entry:
    place: str
    event: Any = None
    problem: str | None = None


def read_entries(text: str) -> Iterator[Entry]:
    """A line that cannot be read is an entry with a problem, and reading goes on after it."""
    decoder, position, line = json.JSONDecoder(), 0, 1
    while position < len(text):
        if text[position] in BETWEEN_VALUES or text[position].isspace():
            end = position + 1
        elif text.startswith(COMMENT_MARKS, position):
            end = _end_of_line(text, position)
        else:
            entries, end = _read_value(decoder, text, position, f"line {line}")
            yield from entries
        line += text.count("\n", position, end)
        position = end


def _read_value(
    decoder: json.JSONDecoder, text: str, start: int, place: str
) -> tuple[list[Entry], int]:
    line_end = _end_of_line(text, start)
    try:
        value, length = decoder.raw_decode(text[start:line_end])
        return _entries(value, place), start + length
    except (ValueError, RecursionError) as error:
        problem = f"This is not valid JSON: {getattr(error, 'msg', 'it is too deep or too long')}."
    # An open bracket may be a value spread over lines. A line cut short fails here too.
    with suppress(ValueError, RecursionError):
        value, end = decoder.raw_decode(text, start)
        return _entries(value, place), end
    return [Entry(place, problem=problem)], line_end


def _entries(value: Any, place: str) -> list[Entry]:
    if isinstance(value, dict):
        keys = {normalize_key(key): item for key, item in value.items()}
        value = keys["events"] if "events" in keys and "type" not in keys else value
    if isinstance(value, list):
        return [Entry(f"{place}, event {number}", item) for number, item in enumerate(value, 1)]
    return [Entry(place, value)]


def _end_of_line(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end

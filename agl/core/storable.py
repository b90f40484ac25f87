"""Finds what Python's JSON reader accepts but a database does not."""

import math
import re
from typing import Any

MAX_DEPTH = 16
MIN_INTEGER, MAX_INTEGER = -(2**63), 2**64 - 1
UNSTORABLE_TEXT = re.compile("[\0\ud800-\udfff]")
TOO_DEEP = f"The JSON is nested more than {MAX_DEPTH} levels deep."


class Unstorable(ValueError):
    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.path: list[str] = []

    @property
    def attr(self) -> str:
        return ".".join(self.path)


def check_storable(value: Any, depth: int = 0) -> int:
    """Raise Unstorable, or return the value's rough size in characters."""
    kind = type(value)
    if kind is str:
        if not value.isprintable():
            _check_text(value)
        return len(value) + 2
    if kind is dict or kind is list:
        if depth >= MAX_DEPTH:
            raise Unstorable("too_deep", TOO_DEEP)
        size = check_storable("".join(value)) if kind is dict else 2
        for key, item in value.items() if kind is dict else enumerate(value):
            try:
                size += check_storable(item, depth + 1)
            except Unstorable as error:
                error.path.insert(0, str(key)[:64])
                raise
        return size
    if kind is float and not math.isfinite(value):
        raise Unstorable("not_finite", "NaN and Infinity are not numbers in JSON.")
    if kind is int and not MIN_INTEGER <= value <= MAX_INTEGER:
        raise Unstorable("out_of_range", "The number does not fit in 64 bits.")
    return 2


def _check_text(text: str) -> None:
    if found := UNSTORABLE_TEXT.search(text):
        what = "a NUL character" if found[0] == "\0" else "a lone surrogate"
        raise Unstorable("invalid_character", f"The text holds {what}.")

"""Finds what Python's JSON reader accepts but a database does not."""

import math
import re
from typing import Any

MAX_DEPTH = 16
MAX_INTEGER = 2**64
UNSTORABLE_TEXT = re.compile("[\0\ud800-\udfff]")
TOO_DEEP = f"The JSON is nested more than {MAX_DEPTH} levels deep."

Path = tuple[str | int, ...]


class Unstorable(ValueError):
    def __init__(self, path: Path, code: str, message: str) -> None:
        super().__init__(message)
        self.attr = ".".join(str(part)[:64] for part in path)
        self.code = code


def check_storable(value: Any, path: Path = ()) -> int:
    """Raise Unstorable, or return the value's rough size in characters."""
    if isinstance(value, str):
        if not value.isprintable() and (found := UNSTORABLE_TEXT.search(value)):
            what = "a NUL character" if found[0] == "\0" else "a lone surrogate"
            raise Unstorable(path, "invalid_character", f"The text holds {what}.")
        return len(value) + 2
    if isinstance(value, dict | list):
        if len(path) >= MAX_DEPTH:
            raise Unstorable(path, "too_deep", TOO_DEEP)
        size = 2
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            size += check_storable(key, path) + check_storable(item, (*path, key))
        return size
    if isinstance(value, float) and not math.isfinite(value):
        raise Unstorable(path, "not_finite", "NaN and Infinity are not numbers in JSON.")
    if isinstance(value, int) and abs(value) > MAX_INTEGER:
        raise Unstorable(path, "out_of_range", "The number does not fit in 64 bits.")
    return 2

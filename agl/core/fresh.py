"""Keeps what staff edit (keys, games, rules) in memory, and never for long."""

import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Generic, TypeVar

from django.http import HttpRequest, HttpResponseBase

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

MAX_AGE_SECONDS = 1.0
#: One thread loads again this early, or else every busy thread would do so as the value expired.
RELOAD_AFTER_SECONDS = 0.7
MAX_ENTRIES = 10_000

_stores: list[Callable[[], None]] = []


@dataclass(slots=True)
class _Entry(Generic[Value]):
    value: Value
    loaded_at: float
    is_reloading: bool = False


class Fresh(Generic[Key, Value]):
    """Decorates a one-argument loader, so that each process calls it about once a second.

    An edit thus reaches every process within a second, with no signal to send or miss.
    """

    def __init__(self, load: Callable[[Key], Value]) -> None:
        self._load = load
        self._entries: dict[Key, _Entry[Value]] = {}
        _stores.append(self._entries.clear)

    def __call__(self, key: Key) -> Value:
        now = time.monotonic()
        if entry := self._entries.get(key):
            lasts = MAX_AGE_SECONDS if entry.is_reloading else RELOAD_AFTER_SECONDS
            if now < entry.loaded_at + lasts:
                return entry.value
            entry.is_reloading = True
        value = self._load(key)
        if len(self._entries) >= MAX_ENTRIES:
            self._entries.clear()
        if value is None:  # what does not exist yet is found as soon as it does
            self._entries.pop(key, None)
        else:
            self._entries[key] = _Entry(value, now)
        return value


def forget_all() -> None:
    for clear in _stores:
        clear()


def forget_after_staff_edits(
    get_response: Callable[[HttpRequest], HttpResponseBase],
) -> Callable[[HttpRequest], HttpResponseBase]:
    """Middleware: the process that took an edit shows it at once."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if request.method == "POST":
            forget_all()
        return response

    return middleware

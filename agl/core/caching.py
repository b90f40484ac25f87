"""A one-second cache for what staff edit: keys, games, rules and characters."""

import threading
import time
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar

from cachetools import TTLCache

Key = TypeVar("Key", bound=Hashable)
Value = TypeVar("Value")

MAX_AGE_SECONDS = 1.0
#: One thread reloads this early. Otherwise every busy thread would, as the value expired.
RELOAD_AFTER_SECONDS = 0.7
MAX_ENTRIES = 10_000

_caches: list[TTLCache[Any, Any]] = []
_lock = threading.Lock()


def ttl_cache(load: Callable[[Key], Value]) -> Callable[[Key], Value]:
    """Decorates a one-argument loader, so that each process calls it about once a second.

    An edit thus reaches every process within a second, with no signal to send or miss.
    None is not cached, so a new row is found as soon as it exists.
    """
    values: TTLCache[Key, Value] = TTLCache(MAX_ENTRIES, MAX_AGE_SECONDS, time.monotonic)
    reloaded: TTLCache[Key, bool] = TTLCache(MAX_ENTRIES, RELOAD_AFTER_SECONDS, time.monotonic)
    _caches.append(values)

    @wraps(load)
    def cached(key: Key) -> Value:
        with _lock:
            if key in reloaded and (value := values.get(key)) is not None:
                return value
            reloaded[key] = True
        value = load(key)
        with _lock:
            values[key] = value
        return value

    return cached


def clear_all() -> None:
    with _lock:
        for cache in _caches:
            cache.clear()

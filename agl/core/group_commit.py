"""Requests that arrive while a write is under way share the next one."""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from typing import Generic, TypeVar

from django.db import InterfaceError, OperationalError

from agl.core.database import release_connection
from agl.core.locks import SoftLock

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")
Result = TypeVar("Result")

PATIENCE_SECONDS = 0.05


class GroupCommit(Generic[Key, Item, Result]):
    """Wraps a function that commits a list of items or none of them, to be called with one.

    A lone caller writes at once. No caller returns before its own item is committed.
    """

    def __init__(self, write: Callable[[Key, list[Item]], list[Result]]) -> None:
        self._write = write
        self._gathering: dict[Key, tuple[list[Item], Future[list[Result]]]] = {}
        self._turns: dict[Key, SoftLock] = defaultdict(lambda: SoftLock(PATIENCE_SECONDS))
        self._lock = threading.Lock()

    def __call__(self, key: Key, item: Item) -> Result:
        release_connection()  # or the waiters could hold all that the writer might use
        with self._lock:
            items, results = self._gathering.setdefault(key, ([], Future()))
            place, turns = len(items), self._turns[key]
            items.append(item)
        if place == 0:
            with turns.hold():
                self._write_group(key)
        try:
            return results.result()[place]
        except Exception as error:
            if len(items) == 1 or isinstance(error, InterfaceError | OperationalError):
                raise
            return self._write(key, [item])[0]  # so that only the item at fault fails

    def _write_group(self, key: Key) -> None:
        with self._lock:
            items, results = self._gathering.pop(key)
        try:
            results.set_result(self._write(key, items))
        except BaseException as error:
            results.set_exception(error)

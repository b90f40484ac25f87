"""Requests that arrive while a write is under way share the next one."""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

from django.db import InterfaceError, OperationalError

from agl.core.database import release_connection
from agl.core.locks import SoftLock

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")
Row = TypeVar("Row")

#: How long a write may keep the next one from starting.
PATIENCE_SECONDS = 0.05


class GroupCommit(Generic[Key, Item, Row]):
    """Wraps a function that commits a list of items or none of them, and returns their rows.

    A lone caller writes at once. No caller returns before its own items are committed.
    Call it outside any transaction, since another thread may do the writing.
    """

    def __init__(self, write: Callable[[Key, Sequence[Item]], list[Row]]) -> None:
        self._write = write
        self._gathering: dict[Key, tuple[list[Item], Future[list[Row]]]] = {}
        self._writing: dict[Key, SoftLock] = defaultdict(lambda: SoftLock(PATIENCE_SECONDS))
        self._lock = threading.Lock()

    def __call__(self, key: Key, items: Sequence[Item]) -> list[Row]:
        if not items:
            return []
        release_connection()  # or the waiters could hold all that the writer might use
        with self._lock:
            group, rows = self._gathering.setdefault(key, ([], Future()))
            start, writing = len(group), self._writing[key]
            group.extend(items)
        if start == 0:
            with writing.hold():
                self._write_group(key)
        try:
            return rows.result()[start : start + len(items)]
        except Exception as error:
            if len(group) == len(items) or isinstance(error, InterfaceError | OperationalError):
                raise
            return self._write(key, items)  # so that only the caller at fault fails

    def _write_group(self, key: Key) -> None:
        with self._lock:
            group, rows = self._gathering.pop(key)
        try:
            rows.set_result(self._write(key, group))
        except BaseException as error:
            rows.set_exception(error)

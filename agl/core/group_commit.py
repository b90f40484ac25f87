"""Requests that arrive while a write is under way share the next one."""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from django.db import InterfaceError, OperationalError

from agl.core.database import release_connection
from agl.core.interleaving import pause
from agl.core.locks import SoftLock

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")
Row = TypeVar("Row")

#: How long a write may keep the next one from starting.
PATIENCE_SECONDS = 0.05


@dataclass
class Group(Generic[Item, Row]):
    items: list[Item] = field(default_factory=list)
    rows: Future[list[Row]] = field(default_factory=Future)
    #: Taken, and never released, by the member that does the writing.
    writer: threading.Lock = field(default_factory=threading.Lock)


class GroupCommit(Generic[Key, Item, Row]):
    """Wraps a function that commits a list of items or none of them, and returns their rows.

    A lone caller writes at once. No caller returns before its own items are committed.
    Call it outside any transaction, since another request may do the writing.
    """

    def __init__(self, write: Callable[[Key, Sequence[Item]], list[Row]]) -> None:
        self._write = write
        self._gathering: dict[Key, Group[Item, Row]] = defaultdict(Group)
        self._writing: dict[Key, SoftLock] = defaultdict(lambda: SoftLock(PATIENCE_SECONDS))
        self._lock = threading.Lock()

    def __call__(self, key: Key, items: Sequence[Item]) -> list[Row]:
        if not items:
            return []
        release_connection()  # or the waiters could hold all that the writer might use
        with self._lock:
            group, writing = self._gathering[key], self._writing[key]
            start = len(group.items)
            group.items.extend(items)
        pause()
        if group.writer.acquire(blocking=False):
            with writing.hold():
                self._write_group(key)
        elif not group.rows.done():  # another thread is writing it
            pause(until=group.rows)
        try:
            return group.rows.result()[start : start + len(items)]
        except Exception as error:
            is_alone = len(group.items) == len(items)
            if is_alone or isinstance(error, InterfaceError | OperationalError):
                raise
            return self._write(key, items)  # so that only the caller at fault fails

    def _write_group(self, key: Key) -> None:
        with self._lock:
            group = self._gathering.pop(key)
        try:
            group.rows.set_result(self._write(key, group.items))
        except BaseException as error:
            group.rows.set_exception(error)

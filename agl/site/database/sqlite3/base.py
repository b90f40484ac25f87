"""Django's SQLite backend, with a queue for a process's writers.

SQLite's own waiters sleep and try again, so a few busy threads can keep another out for seconds.
"""

import threading
from collections.abc import Callable
from typing import Any

from django.db.backends.sqlite3 import base

WRITES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")
#: After this long a writer leaves the queue, and waits as another process's would.
QUEUE_SECONDS = 5

_writing = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._has_turn = False
        self.execute_wrappers.append(self._in_turn)

    def _in_turn(self, execute: Callable[..., Any], sql: str, *arguments: Any) -> Any:
        # Another execute wrapper may run queries of its own inside this one.
        is_writing = self._has_turn or self.connection.in_transaction
        if not is_writing and sql.lstrip().startswith(WRITES):
            self._has_turn = _writing.acquire(timeout=QUEUE_SECONDS)
        try:
            return execute(sql, *arguments)
        finally:
            self._end_turn_if_done()

    def commit(self) -> None:
        try:
            super().commit()
        finally:
            self._end_turn_if_done()

    def rollback(self) -> None:
        try:
            super().rollback()
        finally:
            self._end_turn_if_done()

    def close(self) -> None:
        try:
            super().close()
        finally:
            self._end_turn()

    def _end_turn_if_done(self) -> None:
        if self._has_turn and not self.connection.in_transaction:
            self._end_turn()

    def _end_turn(self) -> None:
        if self._has_turn:
            self._has_turn = False
            _writing.release()

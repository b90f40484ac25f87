import threading
from collections.abc import Iterator
from contextlib import contextmanager

from agl.core.database import release_connection


class Turns:
    """Lets one of a process's threads do something at a time. The rest wait, with no connection.

    One that has waited long enough goes anyway, so a stalled thread cannot hold up the others.
    """

    def __init__(self, patience_seconds: float) -> None:
        self._turn = threading.Semaphore()
        self._patience_seconds = patience_seconds

    @contextmanager
    def take(self) -> Iterator[None]:
        has_turn = self._turn.acquire(blocking=False)
        if not has_turn:
            release_connection()
            has_turn = self._turn.acquire(timeout=self._patience_seconds)
        try:
            yield
        finally:
            if has_turn:
                self._turn.release()

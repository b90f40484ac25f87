import threading
from collections.abc import Iterator
from contextlib import contextmanager

from agl.core.database import release_connection


class Turns:
    """Lets a few of a process's threads do something at once. The rest wait, with no connection.

    One that has waited long enough goes anyway, so a stalled thread cannot hold up the others.
    """

    def __init__(self, at_once: int, patience_seconds: float) -> None:
        self._places = threading.Semaphore(at_once)
        self._patience_seconds = patience_seconds

    @contextmanager
    def take(self) -> Iterator[None]:
        has_place = self._places.acquire(blocking=False)
        if not has_place:
            release_connection()
            has_place = self._places.acquire(timeout=self._patience_seconds)
        try:
            yield
        finally:
            if has_place:
                self._places.release()

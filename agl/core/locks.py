import threading
from collections.abc import Iterator
from contextlib import contextmanager

from agl.core.database import release_connection


class SoftLock:
    """A lock between threads that is given up on after a time-out, so a stall cannot spread.

    Threads give their database connection back while they wait.
    """

    def __init__(self, timeout: float) -> None:
        self._lock = threading.Lock()
        self._timeout = timeout

    @contextmanager
    def hold(self) -> Iterator[None]:
        acquired = self._lock.acquire(blocking=False)
        if not acquired:
            release_connection()
            acquired = self._lock.acquire(timeout=self._timeout)
        try:
            yield
        finally:
            if acquired:
                self._lock.release()

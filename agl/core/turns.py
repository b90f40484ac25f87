import threading
from collections.abc import Iterator
from contextlib import contextmanager

AT_ONCE = 4
PATIENCE_SECONDS = 0.5

_turns = threading.Semaphore(AT_ONCE)


@contextmanager
def taking_turns() -> Iterator[None]:
    """Queue for a short burst of work.

    A web process has many threads so that some can wait for the model. When they all run at
    once, a third of their time goes on passing the GIL around. The limit is soft, so that a few
    requests stuck on a lock cannot stop the rest.
    """
    has_turn = _turns.acquire(timeout=PATIENCE_SECONDS)
    try:
        yield
    finally:
        if has_turn:
            _turns.release()

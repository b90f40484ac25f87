"""Runs several requests in one thread, each pausing where it would wait for a shared commit.

With a thread each, they spend 40% of their time passing the GIL from core to core.
"""

import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from typing import Any

from greenlet import getcurrent, greenlet

#: After this long a thread takes no more requests, and another thread may start on the rest.
PATIENCE_SECONDS = 0.05


class Interleaved(greenlet):
    """A call that `pause` can suspend. It shares its thread's database connection."""

    def __init__(self, function: Callable[[], None], done: Future[None]) -> None:
        super().__init__(self._call)
        self._function, self._done = function, done
        self._error: Exception | None = None
        self.awaited: Future[Any] | None = None

    def _call(self) -> None:
        try:
            self._function()
        except Exception as error:
            self._error = error

    def report(self) -> None:
        if self._error:
            self._done.set_exception(self._error)
        else:
            self._done.set_result(None)


def pause(until: Future[Any] | None = None) -> None:
    """Let the thread's other requests run. Outside an interleaved call it does nothing."""
    if isinstance(current := getcurrent(), Interleaved) and current.parent:
        current.awaited = until
        current.parent.switch()


def run_interleaved(waiting: deque[tuple[Callable[[], None], Future[None]]]) -> None:
    """Start the calls that are waiting, and then finish each as soon as it can go on."""
    calls: list[Interleaved] = []
    deadline = time.monotonic() + PATIENCE_SECONDS
    with suppress(IndexError):  # none is left
        while time.monotonic() < deadline:
            function, done = waiting.popleft()
            if done.set_running_or_notify_cancel():
                calls.append(Interleaved(function, done))
                calls[-1].switch()
    while calls:
        for call in calls:
            while not call.dead and (call.awaited is None or call.awaited.done()):
                call.switch()
        for call in calls:  # only now, or the event loop would wake and compete for the GIL
            if call.dead:
                call.report()
        calls = [call for call in calls if not call.dead]
        wait({call.awaited for call in calls if call.awaited}, return_when=FIRST_COMPLETED)

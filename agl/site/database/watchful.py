"""A connection that gives up on a frozen server.

Its kernel still acknowledges packets, so no TCP time-out fires, and it cannot enforce a
`statement_timeout`. A slow query differs in that the server still takes new connections.
"""

import threading
import time
from typing import Any, ClassVar, TypeVar

import psycopg
from psycopg.abc import PQGen

Result = TypeVar("Result")

PATIENCE_SECONDS = 0.5
VERDICT_SECONDS = 1


class WatchfulConnection(psycopg.Connection[Any]):
    _probing = threading.Lock()
    #: Whether the server was frozen, and until when that holds for every thread.
    _verdict: ClassVar[tuple[bool, float]] = (False, 0)

    def wait(self, gen: PQGen[Result], *args: Any, **kwargs: Any) -> Result:
        return super().wait(self._watching(gen), *args, **kwargs)

    def _watching(self, gen: PQGen[Result]) -> PQGen[Result]:
        was_frozen, _ = self._verdict
        suspect_at = time.monotonic() + (0 if was_frozen else PATIENCE_SECONDS)
        try:
            wanted = next(gen)
            while True:
                ready = yield wanted  # nothing, ten times a second, while the server is silent
                if not ready and time.monotonic() > suspect_at and self._is_server_frozen():
                    self.pgconn.finish()
                    raise psycopg.OperationalError("the server does not answer")
                wanted = gen.send(ready)
        except StopIteration as done:
            result: Result = done.value
            return result

    def _is_server_frozen(self) -> bool:
        with self._probing:
            is_frozen, until = self._verdict
            if time.monotonic() > until:
                try:
                    psycopg.connect(self.info.dsn, password=self.info.password).close()
                    is_frozen = False
                except psycopg.OperationalError as error:  # a refusal is an answer too
                    is_frozen = isinstance(error, psycopg.errors.ConnectionTimeout)
                WatchfulConnection._verdict = (is_frozen, time.monotonic() + VERDICT_SECONDS)
            return is_frozen

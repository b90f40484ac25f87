"""What a running game asks for, written once for HTTP and for the socket."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic
from uuid import UUID

from rest_framework.exceptions import APIException

from agl.core import jobs
from agl.core.api.parsing import S
from agl.core.keys import Caller


@dataclass(slots=True)
class PendingJob:
    """A job that may yet improve an answer. The socket pushes `poll()` when it ends."""

    id: UUID
    #: Reads the answer again, as it stands then.
    poll: Callable[[], "Result"]
    #: If not 0, the request is held for up to this long, and then answered by `poll()`.
    wait_ms: int = 0


@dataclass(slots=True)
class Result:
    """An answer whose rows are committed."""

    body: Any
    pending: PendingJob | None = None

    def wait(self) -> Any:
        """Hold this thread for as long as the request allows, and return the body."""
        if not (self.pending and self.pending.wait_ms):
            return self.body
        jobs.wait([self.pending.id], self.pending.wait_ms)
        return self.pending.poll().body


@dataclass(frozen=True)
class Operation(Generic[S]):
    """A request's schema and its handler, which checks the caller's rights and never waits.

    The schema has a `player_id`, by which the socket keeps one player's requests in order.
    """

    #: The frame's `op`.
    name: str
    schema: type[S]
    handle: Callable[[Caller, S], Result]
    #: Handles requests that arrived together in one commit. A refusal takes its request's place.
    handle_many: Callable[[Caller, Sequence[S]], list[Result | APIException]] | None = None

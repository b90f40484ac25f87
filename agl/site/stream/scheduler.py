"""Decides when each of a socket's requests runs.

One player's requests run in the order in which they came. Other players' run beside them, and
those that can share a commit are taken together.
"""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from agl.core.api.operations import Operation
from agl.site.stream.frames import FrameId

#: Past this the socket is not read, until some have been answered.
MAX_IN_FLIGHT = 256
#: Besides the one batch that may be running.
MAX_RUNNING_ALONE = 4


@dataclass(slots=True)
class QueuedRequest:
    id: FrameId
    operation: Operation[Any]
    body: Any
    #: None has no order to keep.
    player_id: str | None
    received_at: float


class Scheduler:
    def __init__(self, run: Callable[[list[QueuedRequest]], Awaitable[None]]) -> None:
        """`run` is given requests of one operation, and returns when they are answered."""
        self._run = run
        self._waiting: list[QueuedRequest] = []
        self._running: dict[asyncio.Task[None], list[QueuedRequest]] = {}
        self._in_flight = 0
        self._has_ended_some = asyncio.Event()
        self._will_start = False

    async def add(self, request: QueuedRequest) -> None:
        """Returns when there is room for another."""
        self._waiting.append(request)
        self._in_flight += 1
        if not self._will_start:  # later, so that frames which arrived together run together
            self._will_start = True
            asyncio.get_running_loop().call_soon(self._start_ready)
        if self._in_flight >= MAX_IN_FLIGHT:
            await self._until_fewer_than(MAX_IN_FLIGHT)

    async def finish(self) -> None:
        await self._until_fewer_than(1)

    async def _until_fewer_than(self, count: int) -> None:
        while self._in_flight >= count:
            self._has_ended_some.clear()
            await self._has_ended_some.wait()

    def _start_ready(self) -> None:
        self._will_start = False
        running = list(self._running.values())
        batches = sum(bool(group[0].operation.handle_many) for group in running)
        places = MAX_RUNNING_ALONE - (len(running) - batches)
        busy = {request.player_id for group in running for request in group}
        batch: list[QueuedRequest] = []
        in_batch: set[str | None] = set()
        waiting, self._waiting = self._waiting, []
        for request in waiting:
            operation, player = request.operation, request.player_id
            is_free = player is None or player not in busy
            if operation.handle_many:
                if is_free and not batches and (not batch or batch[0].operation is operation):
                    batch.append(request)
                    in_batch.add(player)
                    continue
                self._waiting.append(request)
            elif is_free and places and (player is None or player not in in_batch):
                self._start([request])
                places -= 1
            else:
                self._waiting.append(request)
            busy.add(player)
        if batch:
            self._start(batch)

    def _start(self, group: list[QueuedRequest]) -> None:
        task = asyncio.ensure_future(self._run(group))
        self._running[task] = group
        task.add_done_callback(self._ended)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._in_flight -= len(self._running.pop(task))
        self._has_ended_some.set()
        self._start_ready()

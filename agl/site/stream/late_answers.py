"""Holds an answer for its `wait_ms`, and pushes the model's when it comes, without a thread."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from rest_framework.exceptions import APIException

from agl.core import jobs
from agl.core.api.errors import DatabaseUnavailable
from agl.core.api.operations import PendingJob, Result
from agl.core.api.threads import call_django
from agl.site.stream import frames

#: On one socket. Past it, an answer is given at once and the client polls for the model's.
MAX_AWAITED = 4096

# So that a thousand jobs which end together take only a few of the process's threads.
_polling = asyncio.Semaphore(4)


class LateAnswers:
    def __init__(self, send: Callable[[str], Awaitable[None]]) -> None:
        self._send = send
        self._tasks: set[asyncio.Task[None]] = set()
        # One at a time, so that a socket's backlog delays no other socket.
        self._delivering = asyncio.Lock()

    async def answer(self, frame_id: frames.FrameId, result: Result, job: PendingJob) -> None:
        """Returns without waiting for the job."""
        has_room = len(self._tasks) < MAX_AWAITED
        if not job.wait_ms:
            await self._send(frames.answer(frame_id, result.body))
        elif not has_room:
            await self._answer_now(frame_id, job)
        if has_room:
            task = asyncio.create_task(self._follow(frame_id, job))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    def cancel(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def _follow(self, frame_id: frames.FrameId, job: PendingJob) -> None:
        ended = asyncio.wrap_future(jobs.watch([job.id]))
        try:
            pending: PendingJob | None = job
            if job.wait_ms:
                for seconds in jobs.timeouts(job.wait_ms):
                    if (await asyncio.wait([ended], timeout=seconds))[0]:
                        break
                pending = await self._answer_now(frame_id, job)
            if pending:
                await ended
                await self._push(frame_id, pending)
        finally:
            ended.cancel()

    async def _answer_now(self, frame_id: frames.FrameId, job: PendingJob) -> PendingJob | None:
        async with self._delivering:
            try:
                result = await _poll(job)
            except APIException as error:
                await self._send(frames.refusal(frame_id, error))
                return None
            await self._send(frames.answer(frame_id, result.body))
            return result.pending

    async def _push(self, frame_id: frames.FrameId, job: PendingJob) -> None:
        with suppress(APIException):  # logged, and the answer that was given stands
            while True:
                with suppress(DatabaseUnavailable):
                    async with self._delivering:
                        return await self._send(frames.push(frame_id, (await _poll(job)).body))
                await asyncio.sleep(DatabaseUnavailable.wait)


async def _poll(job: PendingJob) -> Result:
    async with _polling:
        return await call_django(job.poll)

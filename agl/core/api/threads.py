"""The threads in which a web process runs Django, for both transports."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

from django.conf import settings
from django.db import close_old_connections

from agl.core.api.errors import as_api_error
from agl.core.interleaving import PATIENCE_SECONDS, run_interleaved
from agl.core.keys import TOKEN_PREFIX

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

MAX_THREADS_PER_TOKEN = 8

_pool = ThreadPoolExecutor(settings.AGL_WEB_THREADS, thread_name_prefix="web")
_shares: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()
_shared_threads: WeakValueDictionary[str, "SharedThread"] = WeakValueDictionary()


def run_in_thread(
    function: Callable[[*Arguments], Result], *arguments: *Arguments
) -> asyncio.Future[Result]:
    return asyncio.get_running_loop().run_in_executor(_pool, function, *arguments)


def call_django(
    function: Callable[[*Arguments], Result], *arguments: *Arguments
) -> asyncio.Future[Result]:
    """Run it as a view would be: it raises only APIException, and gives its connection back."""

    def call() -> Result:
        try:
            return function(*arguments)
        except Exception as error:
            raise as_api_error(error) from None
        finally:
            close_old_connections()

    return run_in_thread(call)


class SharedThread:
    """Gives waiting calls to one thread at a time, and to a further one if that is slow."""

    def __init__(self) -> None:
        self._waiting: deque[tuple[Callable[[], None], Future[None]]] = deque()
        self._draining: asyncio.Task[None] | None = None

    async def run(self, function: Callable[[], None]) -> None:
        done: Future[None] = Future()
        self._waiting.append((function, done))
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        await asyncio.wrap_future(done)

    async def _drain(self) -> None:
        while self._waiting:
            running = run_in_thread(run_interleaved, self._waiting)
            await asyncio.wait([running], timeout=PATIENCE_SECONDS)


def thread_shared_by(secret: str) -> SharedThread:
    """Each key and token has its own, so that no game waits for another."""
    return _shared_threads.get(secret) or _shared_threads.setdefault(secret, SharedThread())


def share_of_threads(secret: str) -> AbstractAsyncContextManager[None]:
    """A player's token gets a few threads at once. Its other requests wait without one."""
    if not secret.startswith(TOKEN_PREFIX):
        return nullcontext()
    return _shares.setdefault(secret, asyncio.Semaphore(MAX_THREADS_PER_TOKEN))

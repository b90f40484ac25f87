"""The threads in which a web process runs Django, for both transports."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import TypeVar, TypeVarTuple
from weakref import WeakValueDictionary

from django.conf import settings
from django.db import close_old_connections

from agl.core.api.errors import as_api_error
from agl.core.keys import TOKEN_PREFIX

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

MAX_THREADS_PER_TOKEN = 8

_pool = ThreadPoolExecutor(settings.AGL_WEB_THREADS, thread_name_prefix="web")
_shares: WeakValueDictionary[str, asyncio.Semaphore] = WeakValueDictionary()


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


def share_of_threads(secret: str) -> AbstractAsyncContextManager[None]:
    """A player's token gets a few threads at once. Its other requests wait without one."""
    if not secret.startswith(TOKEN_PREFIX):
        return nullcontext()
    return _shares.setdefault(secret, asyncio.Semaphore(MAX_THREADS_PER_TOKEN))

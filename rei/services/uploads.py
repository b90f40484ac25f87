"""Limits that keep one player's uploads from slowing or filling the server."""

import math
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from rest_framework.exceptions import Throttled

from agl.core import throttle
from agl.core.keys import Caller

#: An upload counts as one more request against a token's rate limit for each such length.
BYTES_PER_REQUEST = 100 * 1024
#: A body of up to this length holds a few hands at most, and costs what any request does.
SMALL_BYTES = 4 * 1024
MAX_AT_ONCE_PER_PLAYER = 6
DAY_SECONDS = 24 * 60 * 60

_in_progress: Counter[str] = Counter()
_in_progress_lock = threading.Lock()


def request_weight(size: int) -> int:
    return 0 if size <= SMALL_BYTES else math.ceil(size / BYTES_PER_REQUEST)


@contextmanager
def admit(caller: Caller, size: int) -> Iterator[None]:
    """Raises `Throttled` if a player token has too many uploads under way, or has sent its fill."""
    if caller.is_server:
        yield
        return
    key = f"uploads:{caller.game.pk}:{caller.player_id}"
    with _slot(key, is_needed=size > SMALL_BYTES):
        _count_bytes(key, size)
        yield


@contextmanager
def _slot(key: str, *, is_needed: bool) -> Iterator[None]:
    """An upload holds a web thread until it is read, so most threads are kept for other work."""
    if not is_needed:
        yield
        return
    with _in_progress_lock:
        is_full = _in_progress.total() >= max(settings.AGL_WEB_THREADS // 3, 1)
        if is_full or _in_progress[key] >= MAX_AT_ONCE_PER_PLAYER:
            detail = "Too many uploads are being read. Send files one after another."
            raise Throttled(2, detail, "too_many_uploads")
        _in_progress[key] += 1
    try:
        yield
    finally:
        with _in_progress_lock:
            _in_progress[key] -= 1
            if not _in_progress[key]:
                del _in_progress[key]


def _count_bytes(key: str, size: int) -> None:
    limit_mb, kilobytes = settings.AGL_PLAYER_UPLOAD_MB_PER_DAY, math.ceil(size / 1024)
    wait = throttle.seconds_to_wait(
        key, limit_mb * 1024, window_seconds=DAY_SECONDS, weight=kilobytes
    )
    if wait:
        throttle.give_back(key, weight=kilobytes)
        detail = f"A player can store up to {limit_mb} MB of hands a day."
        raise Throttled(wait, detail, "storage_limit")

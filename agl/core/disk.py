"""Notices a full disk, for error messages and the health check."""

import errno
import shutil
import tempfile
import time

import psycopg
from django.conf import settings

#: Or a hundredth of a small disk.
LOW_BYTES = 64 * 1024 * 1024
#: Postgres's disk cannot be measured from here, so a refused write is reported for this long.
REPORT_SECONDS = 30

_refused_at: float | None = None


def is_disk_full(error: BaseException | None) -> bool:
    """Whether that is the cause of an error. If so, `problems` reports it for a while."""
    global _refused_at
    cause = error and (error.__cause__ or error)
    is_full = (
        isinstance(cause, psycopg.errors.DiskFull)
        or getattr(cause, "sqlite_errorname", "") == "SQLITE_FULL"
        or getattr(cause, "errno", 0) == errno.ENOSPC
    )
    if is_full:
        _refused_at = time.time()
    return is_full


def problems() -> list[str]:
    folders = {"data": str(settings.DATA_DIR), "temporary": tempfile.gettempdir()}
    found = [
        f"The disk of the {name} folder is full, or nearly."
        for name, folder in folders.items()
        if _is_low(folder)
    ]
    if not found and _refused_at and time.time() < _refused_at + REPORT_SECONDS:
        found.append("A write has just been refused because a disk is full.")
    return found


def _is_low(folder: str) -> bool:
    try:
        total, _, free = shutil.disk_usage(folder)
    except FileNotFoundError:  # with Postgres and a secret key, no data folder is made
        return False
    return free < min(LOW_BYTES, total // 100)

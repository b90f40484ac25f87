"""Time-ordered UUIDs (version 7): made without the database, and cheap to index."""

import random
import time
from uuid import UUID


def new_ids(count: int) -> list[str]:
    """Ascending ids, as text, for rows that are written together. The last digits count them."""
    millis, nanos = divmod(time.time_ns(), 1_000_000)
    clock = f"{millis:012x}7{nanos * 0x1000 // 1_000_000:03x}"
    # An id is no secret, and `os.urandom` would release the GIL.
    noise = f"{2 << 42 | random.getrandbits(42):011x}"
    prefix = f"{clock[:8]}-{clock[8:12]}-{clock[12:]}-{noise[:4]}-{noise[4:]}"
    return [f"{prefix}{index:05x}" for index in range(count)]


def new_id() -> UUID:
    return UUID(new_ids(1)[0])

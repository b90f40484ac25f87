"""Time-ordered UUIDs (version 7): made without the database, and cheap to index."""

import random
import time
from uuid import UUID

MAX_AT_ONCE = 0x1000


def new_ids(count: int) -> list[str]:
    """Ascending ids, as text, for rows that are written together."""
    if count > MAX_AT_ONCE:
        raise ValueError(f"At most {MAX_AT_ONCE} ids can be made at once.")
    millis, nanos = divmod(time.time_ns(), 1_000_000)
    clock = f"{millis:012x}7{nanos * 0x1000 // 1_000_000:03x}"
    # An id is no secret, and asking the system for randomness makes the thread lose its turn.
    noise = f"{2 << 50 | random.getrandbits(50):013x}"
    prefix = f"{clock[:8]}-{clock[8:12]}-{clock[12:]}-{noise[:4]}-{noise[4:]}"
    return [f"{prefix}{index:03x}" for index in range(count)]


def new_id() -> UUID:
    return UUID(new_ids(1)[0])

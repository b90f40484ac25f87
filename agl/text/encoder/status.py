"""Whether the encoder is ready. The process that prepares it tells the others through a file."""

import time
from dataclasses import dataclass
from typing import Literal

from pydantic import TypeAdapter, ValidationError

from agl.text.encoder import files
from agl.text.encoder.runtime import failed_to_load

_INTERRUPTED_AFTER_SECONDS = 120


@dataclass(frozen=True)
class EncoderStatus:
    """Until it is `ready`, lines are read without the encoder, and `detail` says why."""

    state: Literal["ready", "preparing", "missing", "failed"]
    detail: str = ""


_STATUS = TypeAdapter(EncoderStatus)
_MISSING = EncoderStatus("missing", "Run `agl text download` to prepare it.")


def encoder_status() -> EncoderStatus:
    if files.prepared() in failed_to_load:
        advice = "Delete its folder, which the log names, then run `agl text download` and restart."
        return EncoderStatus("failed", f"It could not be loaded. {advice}")
    if files.prepared().is_dir():
        return EncoderStatus("ready")
    path = files.home() / files.STATUS
    try:
        status, age = _STATUS.validate_json(path.read_bytes()), time.time() - path.stat().st_mtime
    except (OSError, ValidationError):
        return _MISSING
    return _MISSING if status.state == "preparing" and age > _INTERRUPTED_AFTER_SECONDS else status


def record(status: EncoderStatus) -> None:
    """Not atomic: a reader that meets a half-written file reports `missing` for that once."""
    (files.home() / files.STATUS).write_bytes(_STATUS.dump_json(status))

"""Reads request frames, and writes answers and pushes."""

from dataclasses import dataclass
from typing import Any

from pydantic_core import to_json
from rest_framework.exceptions import APIException

from agl.core.api.errors import TooLarge, error_body, invalid
from agl.core.api.parsing import MAX_REQUEST_BYTES, decode_json
from agl.core.api.schemas import RequestSchema
from agl.core.storable import UNSTORABLE_TEXT

FrameId = int | float | str | None

MAX_ID_LENGTH = 128
#: HTTP's limit for a body, and room for `id` and `op`.
MAX_FRAME_BYTES = MAX_REQUEST_BYTES + 1024


class Hello(RequestSchema):
    token: str


@dataclass(slots=True)
class RequestFrame:
    """Filled in as it is read, so that a refusal can carry the id."""

    raw: bytes
    id: FrameId = None
    op: str = ""
    body: Any = None

    def read(self, *, is_signed_in: bool) -> None:
        """Raises the error that HTTP would give for such a body."""
        if not is_signed_in:  # a stranger's large frame is not worth decoding for its id
            self._check_size()
        frame = decode_json(self.raw)
        if type(frame) is not dict:
            raise invalid(None, "A frame should be a JSON object with id, op and body.")
        self.id = _checked_id(frame.get("id"))
        self._check_size()
        if type(op := frame.get("op")) is not str:
            raise invalid("op", "This field is required, as a string.", "required")
        body = frame.get("body")
        self.op, self.body = op, {} if body is None else body

    def _check_size(self) -> None:
        if len(self.raw) > MAX_FRAME_BYTES:
            raise TooLarge(f"The body is too large: the limit is {MAX_REQUEST_BYTES:,} bytes.")


def _checked_id(given: Any) -> FrameId:
    if given is None:
        raise invalid("id", "This field is required.", "required")
    if type(given) in (int, float) and abs(given) < 2**64:
        return given  # type: ignore[no-any-return]
    if type(given) is str and len(given) <= MAX_ID_LENGTH and not UNSTORABLE_TEXT.search(given):
        return given
    raise invalid("id", f"The id should be a number, or a string of up to {MAX_ID_LENGTH}.")


def answer(frame_id: FrameId, body: Any) -> str:
    return to_json({"id": frame_id, "status": 200, "body": body}, by_alias=True).decode()


def refusal(frame_id: FrameId, error: APIException) -> str:
    frame = {"id": frame_id, "status": error.status_code, "body": error_body(error)}
    if wait := getattr(error, "wait", None):
        frame["retry_after"] = int(wait)
    return to_json(frame).decode()


def push(frame_id: FrameId, body: Any) -> str:
    return to_json({"push": "refined", "id": frame_id, "body": body}, by_alias=True).decode()

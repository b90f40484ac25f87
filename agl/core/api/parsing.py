"""From request bytes to a validated schema, or to a 400 that names the cause."""

import json
import reprlib
from typing import Any, TypeVar

import pydantic
from django.http import HttpRequest
from pydantic_core import ErrorDetails
from rest_framework.exceptions import ErrorDetail, ParseError, ValidationError

from agl.core.api.errors import TooLarge, invalid
from agl.core.storable import TOO_DEEP, Unstorable, check_storable

S = TypeVar("S", bound=pydantic.BaseModel)

MAX_REQUEST_BYTES = 64 * 1024
MAX_ERRORS = 20
ERROR_CODES = {"missing": "required", "string_too_long": "max_length", "too_long": "max_length"}


def read_json(request: HttpRequest, max_bytes: int) -> Any:
    """The body as JSON, whatever its Content-Type: game engines often send the wrong one."""
    raw = read_body(request, max_bytes)
    return decode_json(raw) if raw.strip() else {}


def decode_json(raw: bytes | str) -> Any:
    try:
        return json.loads(raw)  # given bytes, it understands a BOM and UTF-16
    except RecursionError:
        raise invalid(None, TOO_DEEP, "too_deep") from None
    except UnicodeDecodeError as error:
        raise ParseError(f"The body is not UTF-8: {error.reason} at byte {error.start}.") from None
    except json.JSONDecodeError as error:
        raise ParseError(f"The body is not valid JSON: {error}.") from None
    except ValueError:
        raise ParseError("The body holds a number with too many digits.") from None


def read_body(request: HttpRequest, max_bytes: int) -> bytes:
    length = str(request.META.get("CONTENT_LENGTH") or "")
    # Django reads nothing from a chunked request, which states no length.
    is_chunked = not length and request.META.get("wsgi.input_terminated")
    stream = request.META["wsgi.input"] if is_chunked else request
    raw: bytes = stream.read(max_bytes + 1)
    if len(raw) > max_bytes:
        raise TooLarge(f"The body is too large: the limit here is {max_bytes:,} bytes.")
    return raw


def parse(schema: type[S], data: Any, *, max_size: int | None = None) -> S:
    """`max_size` bounds one item of a body that is allowed to be larger."""
    try:
        size = check_storable(data)
    except Unstorable as error:
        raise invalid(error.attr, str(error), error.code) from None
    if max_size and size > max_size:
        raise TooLarge(f"The item is too large: the limit is {max_size:,} characters.")
    return validate(schema, data)


def validate(schema: type[S], data: Any) -> S:
    try:
        return schema.model_validate(data)
    except pydantic.ValidationError as error:
        details: dict[str, list[ErrorDetail]] = {}
        for item in error.errors(include_url=False)[:MAX_ERRORS]:
            details.setdefault(".".join(map(str, item["loc"])), []).append(_describe(item))
        raise ValidationError(details) from None


def _describe(error: ErrorDetails) -> ErrorDetail:
    kind, given = error["type"], error["input"]
    if kind == "missing":
        message = "This field is required"
    elif kind in ("model_type", "dict_type", "model_attributes_type"):
        message = "Input should be a JSON object"
    else:
        message = error["msg"].removeprefix("Value error, ").rstrip(".")
    if kind != "missing" and isinstance(given, str | int | float):
        message += f" (got {reprlib.repr(given)})"
    return ErrorDetail(f"{message}.", ERROR_CODES.get(kind, kind))

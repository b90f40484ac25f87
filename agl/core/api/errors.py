"""Every error is `{"type", "errors": [{"code", "detail", "attr"}]}`."""

import logging
from typing import Any, Literal

from django.core.exceptions import DisallowedHost, RequestDataTooBig, SuspiciousOperation
from django.db import InterfaceError, OperationalError, connection
from django.http import HttpResponse, UnreadablePostError
from drf_standardized_errors.formatter import flatten_errors
from drf_standardized_errors.handler import ExceptionHandler
from pydantic import BaseModel
from rest_framework import exceptions, status
from rest_framework.response import Response

from agl.core.database import is_missing_row
from agl.core.disk import is_disk_full

logger = logging.getLogger(__name__)

UNKNOWN_HOST = "Add this host name to AGL_ALLOWED_HOSTS."
DISK_FULL = "A disk of the server is full, so nothing can be stored until space is freed."
NO_CONTEXT: Any = {}


class ErrorItem(BaseModel):
    code: str
    detail: str
    attr: str | None


class ErrorBody(BaseModel):
    type: Literal["validation_error", "client_error", "server_error"]
    errors: list[ErrorItem]


class TooLarge(exceptions.APIException):
    status_code = status.HTTP_413_REQUEST_ENTITY_TOO_LARGE
    default_detail = "The request is too large."
    default_code = "too_large"


class Conflict(exceptions.APIException):
    status_code = status.HTTP_409_CONFLICT
    default_code = "conflict"


class ErasedMeanwhile(Conflict):
    default_detail = "The player or row that this request concerns was erased while it ran."
    default_code = "erased"


class SignInTimeout(exceptions.APIException):
    status_code = status.HTTP_408_REQUEST_TIMEOUT
    default_code = "sign_in_timeout"


class TooManySockets(exceptions.APIException):
    status_code = status.HTTP_429_TOO_MANY_REQUESTS
    default_code = "too_many_sockets"


class DatabaseUnavailable(exceptions.APIException):
    status_code = status.HTTP_503_SERVICE_UNAVAILABLE
    default_detail = "The database is unavailable. Send the request again, with the same id."
    default_code = "database_unavailable"
    wait = 1


def invalid(attr: str | None, detail: str, code: str = "invalid") -> exceptions.ValidationError:
    """A 400 that names one field: `raise invalid("actions.3", "…", "out_of_turn")`."""
    return exceptions.ValidationError({attr or "": [exceptions.ErrorDetail(detail, code)]})


def error_items(error: exceptions.APIException) -> list[ErrorItem]:
    return [
        ErrorItem(code=item.code, detail=item.detail, attr=item.attr or None)
        for item in flatten_errors(error.detail)
    ]


def refusal(status: int, code: str, detail: str) -> HttpResponse:
    """The usual error body, for a request that reaches no view."""
    error = ErrorItem(code=code, detail=detail, attr=None)
    body = ErrorBody(type="client_error" if status < 500 else "server_error", errors=[error])
    return HttpResponse(body.model_dump_json(), content_type="application/json", status=status)


class ErrorHandler(ExceptionHandler):
    def convert_known_exceptions(self, exc: Exception) -> Exception:
        if is_disk_full(exc):
            logger.error(DISK_FULL)
            return DatabaseUnavailable(DISK_FULL)
        if isinstance(exc, InterfaceError | OperationalError):
            logger.warning("The database is unavailable: %s", exc)
            _discard_broken_connections()
            return DatabaseUnavailable()
        if is_missing_row(exc):
            logger.warning("A request referred to a row that is gone", exc_info=exc)
            return ErasedMeanwhile()
        if isinstance(exc, RequestDataTooBig):
            return TooLarge()
        if isinstance(exc, DisallowedHost):
            return exceptions.ParseError(UNKNOWN_HOST, "invalid_host")
        if isinstance(exc, SuspiciousOperation | UnreadablePostError):
            return exceptions.ParseError(str(exc))
        return super().convert_known_exceptions(exc)

    def format_exception(self, exc: exceptions.APIException) -> dict[str, object]:
        return super().format_exception(exc) | {"errors": error_items(exc)}

    def report_exception(self, exc: exceptions.APIException, response: Response) -> None:
        if not isinstance(exc, DatabaseUnavailable):
            super().report_exception(exc, response)


def as_api_error(error: Exception) -> exceptions.APIException:
    """What a view would answer for this error. One that nobody expected is logged."""
    handler = ErrorHandler(error, NO_CONTEXT)
    known = handler.convert_known_exceptions(error)
    if not isinstance(known, exceptions.APIException):
        logger.error("Internal server error", exc_info=error)
    return handler.convert_unhandled_exceptions(known)


def error_body(error: exceptions.APIException) -> dict[str, object]:
    return ErrorHandler(error, NO_CONTEXT).format_exception(error)


def _discard_broken_connections() -> None:
    # After a restart every pooled connection is dead, and each would fail one more request.
    if pool := getattr(connection, "pool", None):
        pool.check()

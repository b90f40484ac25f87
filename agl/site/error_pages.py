"""Errors from outside any view. Django's own pages do not say the cause, and are not JSON."""

import sys

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.views import csrf, defaults

from agl.core.api.cors import is_api
from agl.core.api.errors import DISK_FULL, UNKNOWN_HOST, refusal
from agl.core.disk import is_disk_full
from agl.site.admin import refusals
from agl.site.stream import routing


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        if is_api(request):
            return refusal(400, "invalid_host", UNKNOWN_HOST)
        return _plain(400, UNKNOWN_HOST)
    return defaults.bad_request(request, exception)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _is_staff(request):
        return refusals.forbidden(request, exception)
    return defaults.permission_denied(request, exception)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _is_staff(request):
        return refusals.not_found(request)
    if not is_api(request):
        return defaults.page_not_found(request, exception)
    if request.path_info == routing.PATH:
        advice = "This is a WebSocket. It needs `agl serve`, and a proxy that passes Upgrade on."
        return refusal(426, "upgrade_required", advice)
    hint = " Routes have no trailing slash." if request.path_info.endswith("/") else ""
    return refusal(404, "not_found", f"There is no such route.{hint}")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    came_by_tls = request.headers.get("Origin") == f"https://{request.get_host()}"
    if came_by_tls and not settings.SECURE_PROXY_SSL_HEADER:
        return _plain(403, "Set AGL_HTTPS=true, since a proxy in front of AGL ends TLS.")
    return csrf.csrf_failure(request, reason)


def server_error(request: HttpRequest) -> HttpResponse:
    if is_disk_full(sys.exception()):
        return _plain(503, DISK_FULL)
    if isinstance(sys.exception(), InterfaceError | OperationalError):
        return _plain(503, "The database is unavailable. Try again in a moment.")
    return defaults.server_error(request)


def _is_staff(request: HttpRequest) -> bool:
    return hasattr(request, "user") and request.user.is_staff  # API requests have no user


def _plain(status: int, text: str) -> HttpResponse:
    return HttpResponse(f"{text}\n", "text/plain", status)

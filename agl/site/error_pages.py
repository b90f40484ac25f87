"""Staff pages' errors that an operator can mend. Django's own pages do not say the cause."""

import sys

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.views import csrf, defaults


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        return _plain(400, "Add this host name to AGL_ALLOWED_HOSTS.")
    return defaults.bad_request(request, exception)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    came_by_tls = request.headers.get("Origin") == f"https://{request.get_host()}"
    if came_by_tls and not settings.SECURE_PROXY_SSL_HEADER:
        return _plain(403, "Set AGL_HTTPS=true, since a proxy in front of AGL ends TLS.")
    return csrf.csrf_failure(request, reason)


def server_error(request: HttpRequest) -> HttpResponse:
    if isinstance(sys.exception(), InterfaceError | OperationalError):
        return _plain(503, "The database is unavailable. Try again in a moment.")
    return defaults.server_error(request)


def _plain(status: int, text: str) -> HttpResponse:
    return HttpResponse(f"{text}\n", "text/plain", status)

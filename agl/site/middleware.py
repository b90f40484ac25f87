import logging
import random
import re
import time
from collections.abc import Callable
from typing import Any, cast

from corsheaders.middleware import CorsMiddleware
from django.contrib.auth.middleware import AuthenticationMiddleware
from django.contrib.messages.middleware import MessageMiddleware
from django.contrib.sessions.middleware import SessionMiddleware
from django.http import HttpRequest, HttpResponseBase, HttpResponsePermanentRedirect
from django.middleware.common import CommonMiddleware
from whitenoise.middleware import WhiteNoiseMiddleware

from agl.core import caching
from agl.core.api.cors import is_api
from agl.site import metrics
from agl.site.logs import request_id

logger = logging.getLogger("agl.requests")

Handler = Callable[[HttpRequest], HttpResponseBase]

PLAIN_ID = re.compile(r"[\w.:-]{8,64}", re.ASCII)
METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}


def observe(get_response: Handler) -> Handler:
    """Give each request an id, a log line and a place in the metrics."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        given = request.META.get("HTTP_X_REQUEST_ID", "")
        identifier = given if PLAIN_ID.fullmatch(given) else random.randbytes(8).hex()
        outside = request_id.set(identifier)
        started = time.perf_counter()
        try:
            response = get_response(request)
            response["X-Request-ID"] = identifier
            _record(request, response.status_code, time.perf_counter() - started)
            return response
        finally:
            request_id.reset(outside)

    return middleware


def _record(request: HttpRequest, status: int, seconds: float) -> None:
    # The route's pattern and not its path, which may hold a player's id and has no end of values.
    route = f"/{request.resolver_match.route}" if request.resolver_match else "other"
    method = request.method if request.method in METHODS else "other"
    metrics.request_seconds(route, method, status).observe(seconds)
    if status >= 400 or (request.resolver_match and not route.startswith("/health")):
        game = request.META.get("agl.game")
        fields = {
            "method": method,
            "route": route,
            "status": status,
            "ms": round(seconds * 1000, 1),
            "game": game and game.slug,
        }
        logger.info("request", extra={"fields": fields})


class SkipsApi:
    """For middleware that only staff pages need, and which would slow an event by a third.

    The request goes on to the next middleware, so any that is added to the list sees the API.
    """

    get_response: Any

    def __call__(self, request: HttpRequest) -> Any:
        return self.get_response(request) if is_api(request) else super().__call__(request)  # type: ignore[misc]


class PageStaticFiles(SkipsApi, WhiteNoiseMiddleware):  # type: ignore[misc]
    pass


class PageSessions(SkipsApi, SessionMiddleware):
    pass


class PageAuthentication(SkipsApi, AuthenticationMiddleware):
    pass


class PageMessages(SkipsApi, MessageMiddleware):
    pass


def cors(get_response: Handler) -> Handler:
    """A POST from a game's server names no origin and is never cached, so it skips CORS."""
    for_browsers = cast(Handler, CorsMiddleware(get_response))

    def middleware(request: HttpRequest) -> HttpResponseBase:
        is_from_server = request.method == "POST" and "HTTP_ORIGIN" not in request.META
        return get_response(request) if is_from_server else for_browsers(request)

    return middleware


class ProbeFriendlyCommonMiddleware(CommonMiddleware):
    """Probes and scrapers call each host by its address, which AGL_ALLOWED_HOSTS cannot list."""

    def process_request(self, request: HttpRequest) -> HttpResponsePermanentRedirect | None:
        is_probe = request.path_info.startswith(("/health", "/metrics"))
        return None if is_probe else super().process_request(request)


def clear_caches_after_edit(get_response: Handler) -> Handler:
    """The process that took a staff member's edit shows it at once."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        if request.method == "POST" and not is_api(request):
            caching.clear_all()
        return response

    return middleware

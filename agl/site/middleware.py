import logging
import random
import re
import time
from collections.abc import Callable

from django.http import HttpRequest, HttpResponseBase, HttpResponsePermanentRedirect
from django.middleware.common import CommonMiddleware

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

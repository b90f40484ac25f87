import re
from collections.abc import Callable
from functools import lru_cache
from typing import cast

from corsheaders.middleware import CorsMiddleware
from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import Resolver404, resolve

from agl.core.api.errors import ErrorBody, ErrorItem

Handler = Callable[[HttpRequest], HttpResponseBase]


def cors(get_response: Handler) -> Handler:
    """CORS for requests that name an origin. A game's server names none, and skips the cost."""
    for_browsers = cast(Handler, CorsMiddleware(get_response))

    def middleware(request: HttpRequest) -> HttpResponseBase:
        return (for_browsers if "HTTP_ORIGIN" in request.META else get_response)(request)

    return middleware


def api_shortcut(get_response: Handler) -> Handler:
    """Hand API requests straight to their view.

    The middleware below this one (sessions, CSRF, messages, static files) is for staff pages.
    """
    is_api = re.compile(settings.AGL_API_PATHS).match
    find_view = lru_cache(maxsize=256)(resolve)

    def middleware(request: HttpRequest) -> HttpResponseBase:
        if not is_api(request.path_info):
            return get_response(request)
        try:
            match = request.resolver_match = find_view(request.path_info)
            if not request.path_info.startswith("/health"):  # probes call by address
                request.get_host()
        except Resolver404:
            hint = " Routes have no trailing slash." if request.path_info.endswith("/") else ""
            return _refuse(404, "not_found", f"There is no such route.{hint}")
        except DisallowedHost:
            return _refuse(400, "invalid_host", "Add this host name to AGL_ALLOWED_HOSTS.")
        response: HttpResponseBase = match.func(request, *match.args, **match.kwargs)
        if hasattr(response, "render"):
            response.render()
        if isinstance(response, HttpResponse):
            response["Content-Length"] = len(response.content)
        return response

    return middleware


def _refuse(status: int, code: str, detail: str) -> HttpResponse:
    body = ErrorBody(type="client_error", errors=[ErrorItem(code=code, detail=detail, attr=None)])
    return HttpResponse(body.model_dump_json(), content_type="application/json", status=status)

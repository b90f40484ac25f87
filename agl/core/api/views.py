"""The base views: who may call, and how requests are read and answers written."""

from typing import Any

from django.conf import settings
from django.http import HttpResponse
from pydantic_core import to_json
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import NotAuthenticated
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import MultiPartParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request
from rest_framework.views import APIView

from agl.core import keys, throttle
from agl.core.api.operations import Operation
from agl.core.api.parsing import MAX_REQUEST_BYTES, S, parse, read_json
from agl.core.api.rate_limits import count_requests
from agl.core.caching import ttl_cache
from agl.core.keys import Caller
from agl.core.models import Game


class JsonRenderer(BaseRenderer):
    """Writes dicts, dataclasses and pydantic models alike."""

    media_type = "application/json"
    format = "json"
    charset = None

    def render(self, data: Any, *args: Any, **kwargs: Any) -> bytes:
        return b"" if data is None else to_json(data, by_alias=True)


class AlwaysJson(DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, *args: Any) -> tuple[Any, str]:
        return renderers[0], JsonRenderer.media_type


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[None, Caller] | None:
        secret = keys.secret_in(request._request.META)
        return (None, keys.identify(secret)) if secret else None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class OpenView(APIView):
    """A JSON view that needs no key."""

    renderer_classes = [JsonRenderer]
    parser_classes = [MultiPartParser]  # for uploads; JSON goes through `body`
    permission_classes = []
    content_negotiation_class = AlwaysJson
    metadata_class = None
    max_body_bytes = MAX_REQUEST_BYTES

    def body(self, schema: type[S]) -> S:
        return parse(schema, read_json(self.request._request, self.max_body_bytes))

    def query(self, schema: type[S]) -> S:
        return parse(schema, self.request.query_params.dict())


class ApiView(OpenView):
    """A view for a server key or a player token. Reach rows through `self.caller`."""

    authentication_classes = [KeyAuthentication]
    #: Lets AGL_ANONYMOUS_GAME be served without a key.
    allows_anonymous = False

    caller: Caller

    def check_permissions(self, request: Request) -> None:
        caller = request.auth or self._anonymous_caller()
        if not isinstance(caller, Caller):
            raise NotAuthenticated("Send a key in X-API-Key, or as Authorization: Bearer.")
        self.caller = caller
        request._request.META["agl.game"] = caller.game  # for CORS

    def check_throttles(self, request: Request) -> None:
        self.count_requests(1)

    def count_requests(self, weight: int) -> None:
        if not self.caller.is_server:
            count_requests(self.caller, weight, throttle.address_of(self.request._request))

    def perform(self, operation: Operation[S]) -> HttpResponse:
        body = operation.handle(self.caller, self.body(operation.schema)).wait()
        # Not DRF's Response, whose deferred rendering costs a tenth of an event's time.
        return HttpResponse(JsonRenderer().render(body), JsonRenderer.media_type)

    def _anonymous_caller(self) -> Caller | None:
        slug = settings.AGL_ANONYMOUS_GAME
        return _keyless_caller(slug) if slug and self.allows_anonymous else None


@ttl_cache
def _keyless_caller(slug: str) -> Caller:
    game, _ = Game.objects.get_or_create(slug=slug, defaults={"name": slug})
    return Caller(game)

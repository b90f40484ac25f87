"""Who may open a socket, and who may keep one open."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from rest_framework.exceptions import APIException, AuthenticationFailed, PermissionDenied

from agl.core import keys
from agl.core.api.cors import is_allowed_origin
from agl.core.api.errors import TooManySockets
from agl.core.api.threads import call_django
from agl.core.keys import Caller

MAX_SOCKETS_PER_PLAYER = 32
RECHECK_SECONDS = 1


def check_handshake(request: HttpRequest) -> None:
    """What the middleware checks for HTTP. The origin may still be that of any game."""
    request.get_host()
    if settings.SECURE_SSL_REDIRECT and not request.is_secure():
        raise PermissionDenied("Connect with wss://.", "https_required")
    _check_origin(request)


def identify(request: HttpRequest, secret: str) -> Caller:
    caller = keys.identify(secret)
    request.META["agl.game"] = caller.game
    _check_origin(request)
    return caller


def _check_origin(request: HttpRequest) -> None:
    # Browsers apply no CORS rules to a socket, so the refusal has to be ours.
    origin = request.META.get("HTTP_ORIGIN")
    if origin and urlsplit(origin).netloc != request.get_host() and not is_allowed_origin(request):
        message = "This page's origin is not among the game's allowed origins."
        raise PermissionDenied(message, "origin_not_allowed")


@dataclass(eq=False)
class SignIn:
    """One socket's right to stay open. All of a process's are checked again together."""

    caller: Caller
    on_lost: Callable[[APIException], None]

    @property
    def holder(self) -> tuple[int, str | None]:
        return self.caller.game.pk, self.caller.player_id


class SignIns:
    def __init__(self) -> None:
        self._by_holder: dict[tuple[int, str | None], set[SignIn]] = {}
        self._rechecking: asyncio.Task[None] | None = None

    def add(self, sign_in: SignIn) -> None:
        held = self._by_holder.setdefault(sign_in.holder, set())
        if not sign_in.caller.is_server and len(held) >= MAX_SOCKETS_PER_PLAYER:
            raise TooManySockets(f"A player may have {MAX_SOCKETS_PER_PLAYER} sockets open.")
        held.add(sign_in)
        if self._rechecking is None or self._rechecking.done():
            self._rechecking = asyncio.create_task(self._keep_rechecking())

    def remove(self, sign_in: SignIn) -> None:
        held = self._by_holder[sign_in.holder]
        held.remove(sign_in)
        if not held:
            del self._by_holder[sign_in.holder]

    async def _keep_rechecking(self) -> None:
        while self._by_holder:
            await asyncio.sleep(RECHECK_SECONDS)
            callers = {each: each.caller for held in self._by_holder.values() for each in held}
            with suppress(APIException):  # the database is down
                for sign_in, error in (await call_django(_refusals, callers)).items():
                    if sign_in.caller is callers[sign_in]:  # or its token has just been renewed
                        sign_in.on_lost(error)


def _refusals(callers: dict[SignIn, Caller]) -> dict[SignIn, APIException]:
    refused: dict[SignIn, APIException] = {}
    for sign_in, caller in callers.items():
        try:
            keys.refresh(caller)
        except AuthenticationFailed as error:
            refused[sign_in] = error
    return refused


sign_ins = SignIns()

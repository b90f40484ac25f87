"""One socket from its handshake to its close: signs it in, reads its frames and answers them."""

import asyncio
import logging
import reprlib
import time
from datetime import UTC, datetime
from io import BytesIO
from typing import Any

from django.core.handlers.wsgi import WSGIRequest
from rest_framework import exceptions
from rest_framework.exceptions import APIException

from agl.core import keys
from agl.core.api.errors import SignInTimeout, invalid
from agl.core.api.operations import Result
from agl.core.api.parsing import parse
from agl.core.api.rate_limits import count_requests
from agl.core.api.threads import call_django, share_of_threads
from agl.core.keys import Caller
from agl.site import metrics
from agl.site.server.http import Scope, environ_of
from agl.site.stream import access, frames, routing
from agl.site.stream.channel import Channel
from agl.site.stream.late_answers import LateAnswers
from agl.site.stream.scheduler import QueuedRequest, Scheduler

logger = logging.getLogger("agl.requests")

SIGN_IN_SECONDS = 10
#: The reader lets other sockets have the event loop after this much.
BYTES_BETWEEN_YIELDS = 16 * 1024
#: A refused frame is followed by a pause, so that a flood of them cannot fill the event loop.
REFUSAL_PAUSE_SECONDS = 0.002
REFUSED_BYTES_A_SECOND = 500_000


async def serve_socket(scope: Scope, receive: Any, send: Any) -> None:
    request = WSGIRequest(environ_of(scope) | {"wsgi.input": BytesIO()})
    channel = Channel(receive, send)
    try:
        if request.path_info != routing.PATH:
            raise exceptions.NotFound(f"The socket is at {routing.PATH}.")
        await call_django(access.check_handshake, request)
    except APIException as error:
        await channel.reject(error)
    else:
        await channel.accept()
        await Session(request, channel).run()


class Session:
    def __init__(self, request: WSGIRequest, channel: Channel) -> None:
        self._request, self._channel = request, channel
        self._scheduler = Scheduler(self._answer)
        self._late_answers = LateAnswers(channel.send)
        self._sign_in: access.SignIn | None = None
        self._secret = ""
        self._closing: asyncio.Task[None] | None = None
        self._frames_read = 0

    async def run(self) -> None:
        started, late = time.monotonic(), SignInTimeout(f"Sign in within {SIGN_IN_SECONDS} s.")
        loop = asyncio.get_running_loop()
        self._sign_in_timer = loop.call_later(SIGN_IN_SECONDS, self._close, late)
        try:
            if secret := keys.secret_in(self._request.META):
                await self._start_as(secret, None)
            await self._read()
            await self._scheduler.finish()  # a client may send its last events and hang up
        finally:
            self._sign_in_timer.cancel()
            self._late_answers.cancel()
            if self._sign_in:
                access.sign_ins.remove(self._sign_in)
                game, seconds = self._sign_in.caller.game.slug, round(time.monotonic() - started)
                fields = {"game": game, "frames": self._frames_read, "seconds": seconds}
                logger.info("socket", extra={"fields": fields})

    async def _read(self) -> None:
        unyielded = 0
        while (raw := await self._channel.receive()) is not None:
            self._frames_read += 1
            frame = frames.RequestFrame(raw)
            try:
                await self._take(frame)
            except APIException as error:
                await self._channel.send(frames.refusal(frame.id, error))
                await asyncio.sleep(REFUSAL_PAUSE_SECONDS + len(raw) / REFUSED_BYTES_A_SECOND)
            if (unyielded := unyielded + len(raw)) > BYTES_BETWEEN_YIELDS:
                unyielded = 0
                await asyncio.sleep(0)

    async def _take(self, frame: frames.RequestFrame) -> None:
        received_at, sign_in = time.perf_counter(), self._sign_in
        frame.read(is_signed_in=sign_in is not None)
        if sign_in and not sign_in.caller.is_server:
            async with share_of_threads(self._secret):
                await call_django(count_requests, sign_in.caller)
        if frame.op == "hello":
            if caller := await self._start_as(parse(frames.Hello, frame.body).token, frame.id):
                await self._channel.send(frames.answer(frame.id, _welcome(caller)))
            return
        if sign_in is None:
            raise exceptions.NotAuthenticated('First send op "hello", with a token in its body.')
        if (operation := routing.OPERATIONS.get(frame.op)) is None:
            known = ", ".join(["hello", *routing.OPERATIONS])
            raise invalid("op", f"{reprlib.repr(frame.op)} is not one of: {known}.", "unknown_op")
        body = parse(operation.schema, frame.body)
        player_id = sign_in.caller.player_id or body.player_id
        await self._scheduler.add(QueuedRequest(frame.id, operation, body, player_id, received_at))

    async def _start_as(self, secret: str, frame_id: frames.FrameId) -> Caller | None:
        """Sign in, or renew a token. A refusal closes the socket."""
        try:
            caller = await call_django(access.identify, self._request, secret.strip())
            sign_in = access.SignIn(caller, self._close)
            if self._sign_in is None:
                access.sign_ins.add(sign_in)
                self._sign_in = sign_in
            elif self._sign_in.holder != sign_in.holder:
                raise exceptions.PermissionDenied("A socket stays with one game and player.")
        except APIException as error:
            await self._channel.close(error, frame_id)
            return None
        self._sign_in.caller, self._secret = caller, secret.strip()
        self._sign_in_timer.cancel()
        return caller

    async def _answer(self, requests: list[QueuedRequest]) -> None:
        assert self._sign_in is not None
        try:
            async with share_of_threads(self._secret):
                results = await call_django(_perform, self._sign_in.caller, requests)
        except APIException as error:
            results = [error] * len(requests)
        now = time.perf_counter()
        for request, result in zip(requests, results, strict=True):
            status = 200
            if isinstance(result, APIException):
                status = result.status_code
                await self._channel.send(frames.refusal(request.id, result))
            elif result.pending:
                await self._late_answers.answer(request.id, result, result.pending)
            else:
                await self._channel.send(frames.answer(request.id, result.body))
            timings = metrics.request_seconds(request.operation.name, "SOCKET", status)
            timings.observe(now - request.received_at)

    def _close(self, error: APIException) -> None:
        self._closing = self._closing or asyncio.create_task(self._channel.close(error))


def _perform(caller: Caller, requests: list[QueuedRequest]) -> list[Result | APIException]:
    caller, operation = keys.refresh(caller), requests[0].operation
    if operation.handle_many:
        return operation.handle_many(caller, [request.body for request in requests])
    return [operation.handle(caller, requests[0].body)]


def _welcome(caller: Caller) -> dict[str, Any]:
    expires_at = caller.expires_at and datetime.fromtimestamp(caller.expires_at, UTC)
    return {"game": caller.game.slug, "player_id": caller.player_id, "expires_at": expires_at}

from collections.abc import Iterable, Iterator
from dataclasses import replace
from uuid import UUID

from django.core.files.uploadedfile import UploadedFile
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from agl.core.api.errors import TooLarge, invalid
from agl.core.api.openapi import query_parameters
from agl.core.api.paging import page
from agl.core.api.parsing import parse
from agl.core.api.views import ApiView
from agl.core.database import release_connection
from rei.domain.hand import HandError
from rei.domain.plain import plain
from rei.domain.readers import ReadHand, Rejection
from rei.models import Hand
from rei.schemas.hands import (
    HandRequest,
    HandsPage,
    HandsQuery,
    HandSummary,
    HeroQuery,
    ImportedHands,
    RejectedHand,
    ReplayTape,
    UploadOptions,
)
from rei.services import hands, uploads

FORM_OVERHEAD_BYTES = 64 * 1024
UPLOAD_FORM = {
    "type": "object",
    "properties": {
        "file": {"type": "string", "format": "binary"},
        "playerId": {"type": "string"},
        "encoding": {"type": "string", "example": "cp932"},
        "hero": {"type": "string", "description": "The player's name, if a hand has no hero."},
        "example": {"type": "boolean", "description": "Keeps the hands out of the review."},
    },
    "required": ["file"],
}


class HandsView(ApiView):
    @extend_schema(
        operation_id="rei_hands_list", parameters=query_parameters(HandsQuery), responses=HandsPage
    )
    def get(self, request: Request) -> Response:
        """Stored hands, the last imported first."""
        query = self.query(HandsQuery)
        rows = self.caller.visible(Hand.objects.defer("spec"))
        if (player_id := self.caller.player_or_own(query.player_id)) is not None:
            rows = rows.filter(player__game=self.caller.game, player__external_id=player_id)
        found, next_page = page(request, rows, query)
        return Response(HandsPage(results=[HandSummary.of(hand) for hand in found], next=next_page))

    @extend_schema(
        request={"application/json": HandRequest, "multipart/form-data": UPLOAD_FORM},
        responses=ImportedHands,
    )
    def post(self, request: Request) -> Response:
        """Import a HandSpec, or files of PHH, OHH, PokerStars or GGPoker. Safe to repeat."""
        size = _content_length(request)
        if size > hands.MAX_UPLOAD_BYTES + FORM_OVERHEAD_BYTES:
            limit = hands.MAX_UPLOAD_BYTES // 2**20
            raise TooLarge(f"An upload can be up to {limit} MB. Send the hands in parts.")
        self.count_requests(uploads.request_weight(size))
        with uploads.admit(self.caller, size):
            try:
                done = self._store(request)
            except HandError as error:
                raise invalid(error.attr or "file", error.detail, error.code) from error
        return Response(
            ImportedHands(
                hands=[HandSummary.of(hand) for hand in done.hands],
                rejected=[RejectedHand.model_validate(item) for item in done.rejected],
            )
        )

    def _store(self, request: Request) -> hands.ImportResult:
        options, caller = self.query(UploadOptions), self.caller
        read: Iterable[ReadHand | Rejection]
        if request.content_type.lower().startswith("multipart/"):
            release_connection()
            form = parse(UploadOptions, request.POST.dict())
            options = options.model_copy(update=form.model_dump(exclude_unset=True))
            read = _read_files(request.FILES.getlist("file"), options.encoding)
        else:
            body = self.body(HandRequest)
            options = options.model_copy(update={"player_id": body.player_id or options.player_id})
            read = [body.to_hand()]
        return hands.store(
            caller.game,
            caller.player_or_own(options.player_id),
            hands.with_hero(read, options.hero) if options.hero else read,
            hero_view_only=caller.is_server,
            is_example=options.example,
        )


def _content_length(request: Request) -> int:
    length = str(request.META.get("CONTENT_LENGTH") or "")
    return int(length) if length.isdecimal() else 0


def _read_files(
    files: list[UploadedFile[bytes]], encoding: str | None
) -> Iterator[ReadHand | Rejection]:
    """Among several files, one that is no hand history does not stop the others."""
    if not files:
        detail = "Attach the hand history as a file part named file, with a Content-Length."
        raise invalid("file", detail, "required")
    if len(files) == 1:
        yield from hands.read_file(files[0].read(), encoding)
        return
    for file in files:
        name = file.name or ""
        try:
            for item in hands.read_file(file.read(), encoding):
                is_unnamed = isinstance(item, Rejection) and not item.source_id
                yield replace(item, source_id=name) if is_unnamed else item
        except HandError as error:
            yield Rejection.of(name, error)


class HandView(ApiView):
    @extend_schema(responses=HandSummary)
    def get(self, request: Request, hand_id: UUID) -> Response:
        """One stored hand."""
        return Response(HandSummary.of(hands.get_hand(self.caller, hand_id)))


class TapeView(ApiView):
    @extend_schema(parameters=query_parameters(HeroQuery), responses=ReplayTape)
    def get(self, request: Request, hand_id: UUID) -> Response:
        """The hand, event by event, as one seat saw it."""
        hand = hands.get_hand(self.caller, hand_id)
        chair = hands.viewing_chair(self.caller, hand, self.query(HeroQuery).hero)
        return Response(plain(hand.to_tape().seen_by(chair)))

from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from pydantic import RootModel
from rest_framework.request import Request
from rest_framework.response import Response

from agl.core.api.openapi import query_parameters
from agl.core.api.paging import page
from agl.core.api.views import ApiView
from companion import operations
from companion.domain.reading import Reading
from companion.models import AffectionEntry, Conversation, Memory
from companion.schemas import (
    AffectionAnswer,
    AffectionHistoryEntry,
    AffectionQuery,
    LineRequest,
    MemoryAnswer,
    MemoryPage,
    MemoryQuery,
    MemoryRequest,
    MessageAnswer,
    MessageRequest,
    MisreadingReport,
    ReportReceipt,
)
from companion.services import characters, messages
from companion.services.memory import forget, keeping, recall


class Analysis(RootModel[Reading]):
    """How one line was read."""


class AnalyzeLineView(ApiView):
    @extend_schema(request=LineRequest, responses=Analysis)
    def post(self, request: Request) -> Response:
        """Read one line locally. Nothing is stored."""
        line = self.body(LineRequest)
        reading = characters.read_line(self.caller.game, line.character, line.text, line.speaker)
        return Response(Analysis(reading))


class MessagesView(ApiView):
    @extend_schema(request=MessageRequest, responses=MessageAnswer)
    def post(self, request: Request) -> HttpResponse:
        """Say a line to a character, and get her reply."""
        return self.perform(operations.MESSAGE)


class MessageView(ApiView):
    @extend_schema(responses=MessageAnswer)
    def get(self, request: Request, id: UUID) -> Response:
        """A message as it stands now. Its reply never changes once given."""
        return Response(operations.deliver(self.caller.get(messages.posted(), id)).body)


class ReportMessageView(ApiView):
    @extend_schema(request=MisreadingReport, responses=ReportReceipt)
    def post(self, request: Request, id: UUID) -> Response:
        """Tell staff that a line was misread. Reporting it again only replaces the comment."""
        message = self.caller.get(messages.posted(), id)
        reported_at = messages.report(message, self.body(MisreadingReport).comment)
        return Response(ReportReceipt(id=message.pk, reported_at=reported_at))


class AffectionView(ApiView):
    @extend_schema(parameters=query_parameters(AffectionQuery), responses=AffectionAnswer)
    def get(self, request: Request, player_id: str) -> Response:
        """A character's affection for a player, and the ledger behind it."""
        game, query = self.caller.game, self.query(AffectionQuery)
        player_id = self.caller.player(player_id)
        characters.get_persona(game, query.character)
        stored = Conversation.objects.filter(
            player__game=game, player__external_id=player_id, character=query.character
        ).first()
        ledger = stored.entries.all() if stored else AffectionEntry.objects.none()
        entries, older = page(request, ledger, query)
        conversation = stored or Conversation()
        return Response(
            AffectionAnswer(
                level=conversation.level,
                stage=conversation.stage,
                history=[AffectionHistoryEntry.of(entry) for entry in entries],
                next=older,
            )
        )


class MemoriesView(ApiView):
    @extend_schema(parameters=query_parameters(MemoryQuery), responses=MemoryPage)
    def get(self, request: Request, player_id: str) -> Response:
        """What a character remembers of a player: newest first, or best first for a query."""
        game, query = self.caller.game, self.query(MemoryQuery)
        player_id = self.caller.player(player_id)
        characters.get_persona(game, query.character)
        conversation = Conversation.objects.filter(
            player__game=game, player__external_id=player_id, character=query.character
        ).first()
        memories: list[Memory] = []
        older = None
        if conversation and query.query.strip():
            memories = recall.search(conversation, recall.query_for(query.query), query.limit)
        elif conversation:
            memories, older = page(request, recall.current(conversation), query)
        return Response(MemoryPage.model_validate({"results": memories, "next": older}))

    @extend_schema(request=MemoryRequest, responses=MemoryAnswer)
    def post(self, request: Request, player_id: str) -> Response:
        """Give a character something to remember. The same text again returns the same memory."""
        self.caller.require_server("add a memory")
        body = self.body(MemoryRequest)
        character = body.character or self.query(MemoryQuery).character
        note = keeping.add_note(self.caller.game, player_id, character, body.text.strip())
        return Response(MemoryAnswer.model_validate(note))


class MemoryView(ApiView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, player_id: str, id: UUID) -> Response:
        """Make her forget it. The lines that held it stay in the history, but leave her prompt."""
        theirs = Memory.objects.filter(
            conversation__player__external_id=self.caller.player(player_id)
        )
        forget(self.caller.get(theirs, id, via="conversation__"))
        return Response(status=204)

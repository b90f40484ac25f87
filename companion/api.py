from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from pydantic import ConfigDict, RootModel
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from agl.core.api.errors import invalid
from agl.core.api.openapi import query_parameters
from agl.core.api.paging import page
from agl.core.api.views import ApiView
from agl.core.keys import Caller
from companion import operations
from companion.domain.reading import Reading
from companion.models import AffectionEntry, Conversation, Memory, Message
from companion.schemas import (
    AffectionAnswer,
    AffectionHistoryEntry,
    AffectionMove,
    AffectionRequest,
    CharacterQuery,
    CompanionEventAnswer,
    CompanionEventRequest,
    ConversationQuery,
    HistoryLine,
    HistoryPage,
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
from companion.services import characters, messages, reactions
from companion.services.adjustments import Adjustment, adjust
from companion.services.memory import forget, keeping, recall
from emotion.models import Event


class LineAnalysis(RootModel[Reading]):
    """How one line was read."""

    model_config = ConfigDict(title="Analysis")  # its name in generated clients


class AnalyzeLineView(ApiView):
    @extend_schema(request=LineRequest, responses=LineAnalysis)
    def post(self, request: Request) -> Response:
        """Read one line locally. Nothing is stored."""
        line = self.body(LineRequest)
        reading = characters.read_line(self.caller.game, line.character, line.text, line.speaker)
        return Response(LineAnalysis(reading))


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


class EventsView(ApiView):
    @extend_schema(request=CompanionEventRequest, responses=CompanionEventAnswer)
    def post(self, request: Request) -> HttpResponse:
        """Record a game event, and get the character's line about it, if she has one."""
        return self.perform(operations.EVENT)


class EventReactionView(ApiView):
    @extend_schema(parameters=query_parameters(CharacterQuery), responses=CompanionEventAnswer)
    def get(self, request: Request, id: UUID) -> Response:
        """An event and her line as they stand now. `id` is the emotion event's."""
        event, query = self.caller.get(Event.objects.all(), id), self.query(CharacterQuery)
        hers = Conversation.objects.filter(player=event.player_id or 0, character=query.character)
        reaction = reactions.stored().filter(conversation__in=hers, event=id).first()
        if reaction is None:
            raise NotFound("That event was not sent to this character.")
        return Response(operations.event_result(event, reaction).body)


class MessageHistoryView(ApiView):
    @extend_schema(parameters=query_parameters(ConversationQuery), responses=HistoryPage)
    def get(self, request: Request, player_id: str) -> Response:
        """The lines of a player and a character, her reactions included."""
        query = self.query(ConversationQuery)
        conversation = _conversation(self.caller, player_id, query.character)
        stored = messages.history(conversation) if conversation else Message.objects.none()
        lines, older = page(request, stored, query)
        return Response(HistoryPage(results=[HistoryLine.of(line) for line in lines], next=older))


class AffectionView(ApiView):
    @extend_schema(parameters=query_parameters(ConversationQuery), responses=AffectionAnswer)
    def get(self, request: Request, player_id: str) -> Response:
        """A character's affection for a player, and the ledger behind it."""
        query = self.query(ConversationQuery)
        stored = _conversation(self.caller, player_id, query.character)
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

    @extend_schema(request=AffectionRequest, responses=AffectionMove)
    def post(self, request: Request, player_id: str) -> Response:
        """Add to affection or set it, once for each reference. It stays within 0 to 100."""
        self.caller.require_server("change affection")
        game, body = self.caller.game, self.body(AffectionRequest)
        if (body.delta is None) == (body.level is None):
            raise invalid("delta", "Send either delta, to add, or level, to set.")
        character = body.character or self.query(CharacterQuery).character
        characters.get_persona(game, character)
        change = Adjustment(body.reason, body.reference, body.delta or 0, body.level)
        entry = adjust(game, self.caller.player(player_id), character, change)
        return Response(AffectionMove.to(entry.level, entry.delta))


class MemoriesView(ApiView):
    @extend_schema(parameters=query_parameters(MemoryQuery), responses=MemoryPage)
    def get(self, request: Request, player_id: str) -> Response:
        """What a character remembers of a player: newest first, or best first for a query."""
        query = self.query(MemoryQuery)
        conversation = _conversation(self.caller, player_id, query.character)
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


def _conversation(caller: Caller, player_id: str, character: str) -> Conversation | None:
    player_id = caller.player(player_id)
    characters.get_persona(caller.game, character)
    return Conversation.objects.filter(
        player__game=caller.game, player__external_id=player_id, character=character
    ).first()

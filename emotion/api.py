from collections.abc import Collection
from typing import Any
from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import APIException
from rest_framework.request import Request
from rest_framework.response import Response

from agl.core import jobs, players
from agl.core.api.errors import TooLarge, error_items, invalid
from agl.core.api.openapi import query_parameters
from agl.core.api.operations import Result
from agl.core.api.paging import page
from agl.core.api.parsing import parse, read_json, validate
from agl.core.api.views import ApiView
from emotion import operations, schemas
from emotion.models import Event, PlayerState
from emotion.services import feedback, feelings, stats, voice
from emotion.services.answers import history_of
from emotion.services.rulebooks import rulebook_of

EVENTS = Event.objects.select_related("player")
SHORT_ROUTE_WAIT_MS = 1500
VOICE_FORM = {
    "type": "object",
    "properties": {"file": {"type": "string", "format": "binary"}},
    "required": ["file"],
}


class AnalyzeView(ApiView):
    @extend_schema(request=schemas.EventRequest, responses=schemas.EventAnswer, tags=["emotion"])
    def post(self, request: Request) -> HttpResponse:
        """The emotion for one event, which is stored before the answer is sent."""
        return self.perform(operations.ANALYZE)


class ShortAnalyzeView(ApiView):
    allows_anonymous = True

    @extend_schema(request=schemas.EventRequest, responses=schemas.EventAnswer, tags=["emotion"])
    def post(self, request: Request) -> Response:
        """As /api/v1/emotion/analyze, but it waits 1,500 ms for the model unless told otherwise."""
        event = self.body(schemas.EventRequest)
        if event.wait_ms is None:
            event = event.model_copy(update={"wait_ms": SHORT_ROUTE_WAIT_MS})
        return Response(operations.analyze(self.caller, event).wait())


class BatchView(ApiView):
    max_body_bytes = 2 * 1024 * 1024

    @extend_schema(request=schemas.BatchRequest, responses=schemas.BatchAnswer)
    def post(self, request: Request) -> Response:
        """Answers in the events' order. A bad event gets `errors`, and the rest are stored."""
        batch = validate(schemas.BatchRequest, read_json(request._request, self.max_body_bytes))
        self.count_requests(max(len(batch.events) - 1, 0))
        results: dict[int, Result | APIException] = {}
        events: dict[int, schemas.EventRequest] = {}
        for index, item in enumerate(batch.events):
            try:
                events[index] = parse(schemas.EventRequest, item, max_size=schemas.MAX_EVENT_SIZE)
            except APIException as error:
                results[index] = error
        wait_ms = max([batch.wait_ms, *(event.wait_ms or 0 for event in events.values())])
        answered = operations.analyze_many(self.caller, list(events.values()), wait_ms)
        results.update(zip(events, answered, strict=True))
        if wait_ms:
            _wait_for_model(results, wait_ms)
        return Response({"results": [_item(results[index]) for index in range(len(results))]})


def _wait_for_model(results: dict[int, Result | APIException], wait_ms: int) -> None:
    pending = {
        index: result.pending
        for index, result in results.items()
        if isinstance(result, Result) and result.pending
    }
    jobs.wait([job.id for job in pending.values()], wait_ms)
    results.update((index, job.poll()) for index, job in pending.items())


def _item(result: Result | APIException) -> Any:
    return result.body if isinstance(result, Result) else {"errors": error_items(result)}


class VoiceView(ApiView):
    @extend_schema(
        parameters=query_parameters(schemas.VoiceQuery),
        request={"multipart/form-data": VOICE_FORM},
        responses=schemas.VoiceAnswer,
    )
    def post(self, request: Request) -> Response:
        """How worked up the player sounds in a WAV, FLAC, Ogg or MP3 clip. No audio is kept."""
        is_form = request.content_type.lower().startswith("multipart/")
        clips = request.FILES.getlist("file") if is_form else []
        if len(clips) != 1:
            raise invalid("file", "Attach one clip, as a multipart file named file.", "required")
        if (clips[0].size or 0) > voice.MAX_CLIP_BYTES:
            raise TooLarge(f"A clip can be up to {voice.MAX_CLIP_BYTES // 2**20} MB.")
        query = parse(schemas.VoiceQuery, request.query_params.dict() | request.POST.dict())
        player_id = self.caller.player_or_own(query.player_id)
        arousal = voice.hear(self.caller.game, player_id, clips[0])
        return Response(schemas.VoiceAnswer(arousal=arousal))


class EventView(ApiView):
    @extend_schema(responses=schemas.StoredEvent)
    def get(self, request: Request, id: UUID) -> Response:
        """The stored answer, refined if the model has answered since."""
        return Response(history_of([self.caller.get(EVENTS, id)])[0])


class HistoryView(ApiView):
    @extend_schema(
        operation_id="emotion_events_list",
        parameters=query_parameters(schemas.HistoryQuery),
        responses=schemas.History,
    )
    def get(self, request: Request) -> Response:
        """Events, the last received first."""
        query, events = self.query(schemas.HistoryQuery), self.caller.visible(EVENTS)
        if player_id := self.caller.player_or_own(query.player_id):
            player = players.find(self.caller.game, player_id)
            events = events.filter(player=player) if player else events.none()
        found, next_page = page(request, events, query)
        return Response({"results": history_of(found), "next": next_page})


class FeedbackView(ApiView):
    @extend_schema(request=schemas.FeedbackRequest, responses=schemas.Done)
    def post(self, request: Request, id: UUID) -> Response:
        """Tell staff whether the emotion was right. A later word replaces an earlier one."""
        event, given = self.caller.get(EVENTS, id), self.body(schemas.FeedbackRequest)
        _require_one_of("emotion", given.emotion, rulebook_of(self.caller.game).emotions)
        feedback.give(event, given.correct, given.emotion or "", given.comment)
        return Response(schemas.Done())


class PlayerMoodView(ApiView):
    @extend_schema(responses=schemas.PlayerMood)
    def get(self, request: Request, player_id: str) -> Response:
        """The player's mood now."""
        player = players.find(self.caller.game, self.caller.player(player_id))
        return Response(feelings.feelings_of(self.caller.game, player).mood)


class ProfileView(ApiView):
    @extend_schema(responses=schemas.PlayerProfiles)
    def get(self, request: Request, player_id: str) -> Response:
        """The player's personality and region."""
        player = players.find(self.caller.game, self.caller.player(player_id))
        state = PlayerState.objects.filter(player=player).first() or PlayerState()
        return Response({"personality": state.personality or None, "region": state.region or None})

    @extend_schema(request=schemas.PlayerProfiles, responses=schemas.PlayerProfiles)
    def put(self, request: Request, player_id: str) -> Response:
        """Assign both. One that is left out is removed."""
        game, wanted = self.caller.game, self.body(schemas.PlayerProfiles)
        book = rulebook_of(game)
        _require_one_of("personality", wanted.personality, book.personalities)
        _require_one_of("region", wanted.region, book.regions)
        feelings.assign_profiles(
            game,
            self.caller.player(player_id),
            personality=wanted.personality or "",
            region=wanted.region or "",
        )
        return Response(wanted)


class StatsView(ApiView):
    @extend_schema(responses=stats.Stats, tags=["emotion"])
    def get(self, request: Request) -> Response:
        """This game's emotion requests today, in its own time zone."""
        self.caller.require_server("read the statistics")
        return Response(stats.stats_for_today(self.caller.game))


class ClearCacheView(ApiView):
    @extend_schema(request=None, responses=schemas.Done, tags=["emotion"])
    def post(self, request: Request) -> Response:
        """Forget this game's cached rule and model answers."""
        self.caller.require_server("clear the cache")
        stats.clear_caches(self.caller.game)
        return Response(schemas.Done())


def _require_one_of(attr: str, name: str | None, known: Collection[str]) -> None:
    if name and name not in known:
        raise invalid(attr, f"“{name}” is not one of: {', '.join(known)}.", "invalid_choice")

from collections.abc import Collection
from functools import cached_property
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import APIException
from rest_framework.request import Request
from rest_framework.response import Response

from agl.core import jobs, players
from agl.core.api.errors import Conflict, error_items, invalid
from agl.core.api.openapi import query_parameters
from agl.core.api.paging import page
from agl.core.api.parsing import parse, read_json, validate
from agl.core.api.views import ApiView
from emotion import schemas
from emotion.domain.rulebook import Rulebook
from emotion.models import Event, PlayerState
from emotion.services import feedback, feelings, recording, stats
from emotion.services.answers import Answer, answer_of, history_of
from emotion.services.rulebooks import rulebook_of
from emotion.services.submissions import Submission

EVENTS = Event.objects.select_related("player")


def _wait_for_model(rows: list[recording.Row], wait_ms: int) -> list[recording.Row]:
    if wait_ms and (job_ids := recording.pending_job_ids(rows)):
        jobs.wait(job_ids, wait_ms)
        return recording.reload_pending(rows)
    return rows


class RecordingView(ApiView):
    def submission(self, event: schemas.EventRequest, book: Rulebook) -> Submission:
        if event.force_ml:
            self.caller.require_server("force a model call")
        return event.submission(self.caller.player_or_own(event.player_id), book)

    @cached_property
    def own_player_pk(self) -> int:
        assert self.caller.player_id is not None
        return players.get_or_create(self.caller.game, self.caller.player_id).pk

    def answer(self, row: dict[str, Any]) -> Answer:
        # A repeated id finds the first event, which a token may see only if it is its own.
        if self.caller.player_id is not None and row["player_id"] != self.own_player_pk:
            raise Conflict("This event_id is already in use.", "event_id_taken")
        return answer_of(row)


class AnalyzeView(RecordingView):
    max_body_bytes = schemas.MAX_EVENT_SIZE
    default_wait_ms = 0

    @extend_schema(request=schemas.EventRequest, responses=schemas.EventAnswer, tags=["emotion"])
    def post(self, request: Request) -> Response:
        """The emotion for one event, which is stored before the answer is sent."""
        event, game = self.body(schemas.EventRequest), self.caller.game
        wait_ms = self.default_wait_ms if event.wait_ms is None else event.wait_ms
        row = recording.record_one(game, self.submission(event, rulebook_of(game)))
        [row] = _wait_for_model([row], wait_ms)
        return Response(self.answer(row))


class ShortAnalyzeView(AnalyzeView):
    default_wait_ms = 1500
    allows_anonymous = True


class BatchView(RecordingView):
    max_body_bytes = 2 * 1024 * 1024

    @extend_schema(request=schemas.BatchRequest, responses=schemas.BatchAnswer)
    def post(self, request: Request) -> Response:
        """Answers in the events' order. A bad event gets `errors`, and the rest are stored."""
        batch = validate(schemas.BatchRequest, read_json(request._request, self.max_body_bytes))
        self.count_requests(max(len(batch.events) - 1, 0))
        book, wait_ms = rulebook_of(self.caller.game), batch.wait_ms
        results: dict[int, Any] = {}
        accepted: dict[int, Submission] = {}
        for index, item in enumerate(batch.events):
            try:
                event = parse(schemas.EventRequest, item, max_size=schemas.MAX_EVENT_SIZE)
                accepted[index] = self.submission(event, book)
                wait_ms = max(wait_ms, event.wait_ms or 0)
            except APIException as error:
                results[index] = {"errors": error_items(error)}
        rows = recording.record(self.caller.game, list(accepted.values()))
        for index, row in zip(accepted, _wait_for_model(rows, wait_ms), strict=True):
            try:
                results[index] = self.answer(row)
            except Conflict as error:
                results[index] = {"errors": error_items(error)}
        return Response({"results": [results[index] for index in range(len(results))]})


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


class MoodView(ApiView):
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

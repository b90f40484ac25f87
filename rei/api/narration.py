from uuid import UUID

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from agl.core import players
from agl.core.api.errors import invalid
from agl.core.api.openapi import query_parameters
from agl.core.api.views import ApiView
from rei import operations
from rei.domain.hand import HandError
from rei.domain.online.case import NarrationResult
from rei.models import Hand, OnlineAnswer
from rei.resources import policy
from rei.schemas.context import ReiContext
from rei.schemas.narration import NarrationOptions, NarrationResponse, PollQuery
from rei.schemas.replay import (
    BranchNarration,
    BranchRequest,
    BranchStepRequest,
    OpponentRanges,
    PolledNarration,
    RangesQuery,
    ReportNarration,
    ReportRequest,
    StepNarration,
    StepQuery,
)
from rei.services import delivery, hands, preferences, replays


class NarrationView(ApiView):
    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, HandError):
            exc = invalid(exc.attr, exc.detail, exc.code)
        return super().handle_exception(exc)

    def viewing(self, hand_id: UUID, options: ReportRequest | StepQuery) -> replays.Viewing:
        game, hand = self.caller.game, hands.get_hand(self.caller, hand_id)
        chair = hands.viewing_chair(self.caller, hand, options.hero)
        player_id = self.caller.player_or_own(options.player_id)
        player = None if player_id is None else players.get_or_create(game, player_id)
        locale = preferences.locale_for(player, options.locale)
        return replays.Viewing(game, hand, chair, player, locale, options.public)

    def answer(
        self,
        options: NarrationOptions,
        result: NarrationResult,
        lite: NarrationResponse,
        *place: object,
        hand: Hand | None = None,
    ) -> Response:
        answered = operations.in_tier(self.caller, options, result, lite, *place, hand=hand)
        return Response(answered.wait())


class NarrateView(ApiView):
    @extend_schema(request=ReiContext, responses=NarrationResponse)
    def post(self, request: Request) -> HttpResponse:
        """What REI says about a table as the client describes it."""
        return self.perform(operations.NARRATE)


class StepView(NarrationView):
    @extend_schema(parameters=query_parameters(StepQuery), responses=StepNarration)
    def get(self, request: Request, hand_id: UUID, step: int) -> Response:
        """What happened at one step and why it matters, from what the viewer had seen by then."""
        query = self.query(StepQuery)
        viewing = self.viewing(hand_id, query)
        result = replays.narrate_step(viewing, step, query.view)
        lite = StepNarration.of(result.value, id=result.id, step=step)
        return self.answer(query, result.value, lite, viewing.chair, step, hand=viewing.hand)


class BranchesView(NarrationView):
    @extend_schema(request=BranchRequest, responses=BranchNarration)
    def post(self, request: Request, hand_id: UUID) -> Response:
        """Replace one action with another legal one, and compare the two lines."""
        body = self.body(BranchRequest)
        viewing = self.viewing(hand_id, body)
        result = replays.explore_branch(viewing, body.step, body.to_choices(), deal=body.deal)
        branch = result.value
        lite, played = BranchNarration.of_branch(branch, result.id), branch.steps[-1].spot.moves
        return self.answer(
            body, branch, lite, viewing.chair, branch.step, played, hand=viewing.hand
        )


class BranchStepView(NarrationView):
    @extend_schema(request=BranchStepRequest, responses=StepNarration)
    def post(self, request: Request, hand_id: UUID) -> Response:
        """The key line or a chip at one step of a what-if."""
        body = self.body(BranchStepRequest)
        viewing = self.viewing(hand_id, body)
        replay = replays.replay_branch(viewing, body.step, body.to_choices(), deal=body.deal)
        at = len(replay.spots) - 1 if body.at is None else body.at
        result = replays.narrate_branch_step(viewing, replay, at, body.view)
        lite = StepNarration.of(result.value, id=result.id, step=at)
        played = result.value.spot.moves
        return self.answer(body, result.value, lite, viewing.chair, at, played, hand=viewing.hand)


class RangesView(NarrationView):
    @extend_schema(parameters=query_parameters(RangesQuery), responses=OpponentRanges)
    def get(self, request: Request, hand_id: UUID, step: int) -> Response:
        """What each opponent may hold at one step, from the actions so far."""
        query, hand = self.query(RangesQuery), hands.get_hand(self.caller, hand_id)
        chair = hands.viewing_chair(self.caller, hand, query.hero)
        replay = replays.Viewing(self.caller.game, hand, chair, public=query.public).replay()
        return Response(OpponentRanges.of(replays.spot_at(replay, step), policy()))


class BranchRangesView(NarrationView):
    @extend_schema(request=BranchStepRequest, responses=OpponentRanges)
    def post(self, request: Request, hand_id: UUID) -> Response:
        """What each opponent may hold at one step of a what-if."""
        body = self.body(BranchStepRequest)
        viewing = self.viewing(hand_id, body)
        replay = replays.replay_branch(viewing, body.step, body.to_choices(), deal=body.deal)
        spot = replay.spots[-1] if body.at is None else replays.spot_at(replay, body.at)
        return Response(OpponentRanges.of(spot, policy()))


class HandReportView(NarrationView):
    @extend_schema(request=ReportRequest, responses=ReportNarration)
    def post(self, request: Request, hand_id: UUID) -> Response:
        """The deep report: each street, and each decision judged without hindsight."""
        body = self.body(ReportRequest)
        viewing = self.viewing(hand_id, body)
        result = replays.write_report(viewing)
        lite = ReportNarration.of_report(result.value, result.id)
        return self.answer(body, result.value, lite, viewing.chair, hand=viewing.hand)


class PollView(ApiView):
    @extend_schema(parameters=query_parameters(PollQuery), responses=PolledNarration)
    def get(self, request: Request, id: UUID) -> Response:
        """A narration with a `refinement`, as it stands now and in the shape that it first had.

        The first response that carries the Online answer is the one that charges for it.
        """
        query = self.query(PollQuery)
        answer = self.caller.get(OnlineAnswer.objects.select_related("game", "player"), id)
        current = delivery.poll(answer, collect=query.collect)
        return Response(operations.online_result(current, None, query).wait())

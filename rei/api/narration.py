from uuid import UUID

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from agl.core import players
from agl.core.api.errors import invalid
from agl.core.api.openapi import query_parameters
from agl.core.api.views import ApiView
from rei.domain.hand import HandError
from rei.schemas.context import ReiContext
from rei.schemas.narration import Narration
from rei.schemas.replay import (
    BranchNarration,
    BranchRequest,
    ReportNarration,
    ReportRequest,
    StepNarration,
    StepQuery,
)
from rei.services import hands, live, replays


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
        return replays.Viewing(game, hand, chair, player, options.locale, options.public)


class NarrateView(NarrationView):
    @extend_schema(request=ReiContext, responses=Narration)
    def post(self, request: Request) -> Response:
        """What REI says about a table as the client describes it."""
        context = self.body(ReiContext)
        ask = live.Ask(
            spot=context.to_spot(),
            locale=context.locale,
            view=context.view,
            player_id=self.caller.player_or_own(context.player_id),
            hand_id=context.hand_id,
            now_ms=None if context.now_ms is None else int(context.now_ms),
        )
        told = live.narrate(self.caller.game, ask)
        return Response(Narration.of(told.value, context.tier, id=told.id))


class StepView(NarrationView):
    @extend_schema(parameters=query_parameters(StepQuery), responses=StepNarration)
    def get(self, request: Request, hand_id: UUID, step: int) -> Response:
        """What happened at one step and why it matters, from what the viewer had seen by then."""
        query = self.query(StepQuery)
        told = replays.narrate_step(self.viewing(hand_id, query), step, query.view)
        return Response(StepNarration.of(told.value, query.tier, id=told.id, step=step))


class BranchesView(NarrationView):
    @extend_schema(request=BranchRequest, responses=BranchNarration)
    def post(self, request: Request, hand_id: UUID) -> Response:
        """Replace one action with another legal one, and compare the two lines."""
        body = self.body(BranchRequest)
        told = replays.explore_branch(self.viewing(hand_id, body), body.step, body.to_choices())
        return Response(BranchNarration.of_branch(told.value, body.tier, told.id))


class ReportView(NarrationView):
    @extend_schema(request=ReportRequest, responses=ReportNarration)
    def post(self, request: Request, hand_id: UUID) -> Response:
        """The deep report: each street, and each decision judged without hindsight."""
        body = self.body(ReportRequest)
        told = replays.write_report(self.viewing(hand_id, body))
        return Response(ReportNarration.of_report(told.value, body.tier, told.id))

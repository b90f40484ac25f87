from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from agl.core import jobs, players
from agl.core.api.openapi import query_parameters
from agl.core.api.views import ApiView
from rei.resources import narrator_for
from rei.schemas.reviews import PlayerReview, PlayerReviewQuery
from rei.services import analysis, preferences, reviews

#: A review counts as one more request against a token's rate limit for each so many hands.
HANDS_PER_REQUEST = 5000
MAX_EXTRA_REQUESTS = 20


class PlayerReviewView(ApiView):
    @extend_schema(parameters=query_parameters(PlayerReviewQuery), responses=PlayerReview)
    def get(self, request: Request, player_id: str) -> Response:
        """Results, statistics, leaks and opponents over the player's stored hands.

        Hands that have not been graded yet start a job. Ask again until `analysis` is done.
        """
        player = players.find(self.caller.game, self.caller.player(player_id))
        query = self.query(PlayerReviewQuery)
        say = narrator_for(preferences.locale_for(player, query.locale)).say
        if player and not self.caller.is_server:
            extra = analysis.reviewed_hands(player).count() // HANDS_PER_REQUEST
            self.count_requests(min(extra, MAX_EXTRA_REQUESTS))
        if player and (job_id := analysis.start(player)):
            jobs.wait([job_id], query.wait_ms)
        return Response(PlayerReview.of(reviews.review_of(player, query.from_, query.to), say))

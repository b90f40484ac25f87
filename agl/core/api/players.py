import time
from datetime import UTC, datetime

from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from pydantic import BaseModel, Field
from rest_framework import status
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from agl.core import keys, players
from agl.core.api.schemas import RequestSchema
from agl.core.api.views import ApiView
from agl.core.erasure import erase_player
from agl.core.exports import export_player


class TokenRequest(RequestSchema):
    expires_in: int = Field(3600, ge=1, le=86_400, description="Seconds.")


class PlayerToken(BaseModel):
    token: str
    player_id: str
    expires_in: int
    expires_at: datetime


class PlayerView(ApiView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, player_id: str) -> Response:
        """Erase a player from every app. Only anonymous cost totals remain. Safe to repeat."""
        # Not for tokens: erasing would reset the player's own spending cap and credits.
        self.caller.require_server("erase a player")
        erase_player(self.caller.game, player_id, self.caller.describe())
        return Response(status=status.HTTP_204_NO_CONTENT)


class PlayerSubrouteView(PlayerView):
    """Ids may hold slashes, so DELETE …/players/team/export means the player `team/export`."""

    @extend_schema(exclude=True)
    def delete(self, request: Request, player_id: str) -> Response:
        return super().delete(request, f"{player_id}/{request.path.rpartition('/')[2]}")


class PlayerTokenView(PlayerSubrouteView):
    @extend_schema(request=TokenRequest, responses=PlayerToken)
    def post(self, request: Request, player_id: str) -> Response:
        """A short-lived token that a game client can hold. It reaches this player alone."""
        self.caller.require_server("issue a token")
        lifetime = self.body(TokenRequest).expires_in
        expires_at = round(time.time()) + lifetime
        return Response(
            PlayerToken(
                token=keys.create_token(self.caller, player_id, expires_at),
                player_id=player_id,
                expires_in=lifetime,
                expires_at=datetime.fromtimestamp(expires_at, UTC),
            )
        )


class PlayerExportView(PlayerSubrouteView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request, player_id: str) -> StreamingHttpResponse:
        """All that is stored about a player, from every app."""
        player = players.find(self.caller.game, self.caller.player(player_id))
        if player is None:
            raise NotFound("Nothing is stored about this player.")
        chunks = export_player(player, self.caller.describe())
        return StreamingHttpResponse(chunks, content_type="application/json")

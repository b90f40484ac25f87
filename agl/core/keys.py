"""Server keys and player tokens: who is calling, and for which game."""

import hashlib
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from django.core import signing
from django.db.models import Model, QuerySet
from django.utils import timezone
from rest_framework.exceptions import AuthenticationFailed, NotFound, PermissionDenied

from agl.core.caching import ttl_cache
from agl.core.models import ApiKey, Game

M = TypeVar("M", bound=Model)

KEY_PREFIX = "agl_"
TOKEN_PREFIX = "aglp_"
TOKEN_SALT = "agl.player-token"
SHOWN_CHARACTERS = 10


@dataclass(frozen=True)
class Caller:
    """Guards every look-up: a server key reaches one game, and a token one player."""

    game: Game
    key_id: int | None = None
    player_id: str | None = None
    is_server: bool = False
    #: Unix time, for a token.
    expires_at: int | None = None

    def require_server(self, action: str) -> None:
        if not self.is_server:
            raise PermissionDenied(f"Only a server key can {action}.", "server_key_required")

    def describe(self) -> str:
        """For a record of who did something. It names no player."""
        if not self.is_server:
            return "the player's own token"
        key = ApiKey.objects.get(pk=self.key_id or 0)
        return f"server key {key} {key.name}".strip()

    def player_or_own(self, requested: str | None) -> str | None:
        """The player that a request is about. A token's own, if the request names none."""
        return self.player_id if requested is None else self.player(requested)

    def player(self, requested: str) -> str:
        if self.player_id is not None and requested != self.player_id:
            raise PermissionDenied("This token belongs to another player.", "wrong_player")
        return requested

    def visible(self, rows: QuerySet[M], *, via: str = "") -> QuerySet[M]:
        """Narrow rows with a `game` and a `player`, found under `via` (`"conversation__"`)."""
        scope: dict[str, Any] = {f"{via}game": self.game}
        if self.player_id is not None:
            scope[f"{via}player__external_id"] = self.player_id
        return rows.filter(**scope)

    def get(self, rows: QuerySet[M], pk: object, *, via: str = "") -> M:
        """One row, or a 404 that is the same whether it is missing or someone else's."""
        for row in self.visible(rows, via=via).filter(pk=pk):
            return row
        raise NotFound(f"There is no such {rows.model._meta.verbose_name}.")


def create_key(game: Game, name: str = "") -> str:
    """Make a server key. The returned secret cannot be read again."""
    return save_with_secret(ApiKey(game=game, name=name))


def save_with_secret(key: ApiKey) -> str:
    secret = KEY_PREFIX + secrets.token_hex(24)
    key.prefix, key.digest = secret[:SHOWN_CHARACTERS], _digest(secret)
    key.save()
    return secret


def revoke(keys: QuerySet[ApiKey]) -> int:
    return keys.filter(revoked_at=None).update(revoked_at=timezone.now())


def create_token(issuer: Caller, player_id: str, expires_at: int) -> str:
    """A token for one player. It is signed, not stored, and dies with the issuer's key."""
    claims = {
        "game": issuer.game.pk,
        "key": issuer.key_id,
        "player": player_id,
        "expires": expires_at,
    }
    return TOKEN_PREFIX + signing.dumps(claims, salt=TOKEN_SALT)


def secret_in(headers: Mapping[str, Any]) -> str:
    """The key or token in a request's `META`, or "" if it has none."""
    if secret := headers.get("HTTP_X_API_KEY", "").strip():
        return str(secret)
    scheme, _, credentials = headers.get("HTTP_AUTHORIZATION", "").partition(" ")
    return str(credentials.strip()) if scheme.lower() == "bearer" else ""


def identify(secret: str) -> Caller:
    if secret.startswith(TOKEN_PREFIX):
        return _token_holder(secret.removeprefix(TOKEN_PREFIX))
    if holder := _key_holder(_digest(secret)):
        return holder
    raise AuthenticationFailed("This key is unknown or has been revoked.", "invalid_key")


def _token_holder(token: str) -> Caller:
    try:
        claims = signing.loads(token, salt=TOKEN_SALT)
    except signing.BadSignature:
        raise AuthenticationFailed("This token is not valid.", "invalid_token") from None
    game = _check_access(claims["game"], claims["key"], claims["expires"])
    return Caller(game, claims["key"], player_id=claims["player"], expires_at=claims["expires"])


def refresh(caller: Caller) -> Caller:
    """For a caller that stays connected: refuses it as `identify` now would, or renews its game."""
    game = _check_access(caller.game.pk, caller.key_id, caller.expires_at)
    return caller if game is caller.game else replace(caller, game=game)


def _check_access(game_id: int, key_id: int | None, expires_at: int | None) -> Game:
    if expires_at is not None and expires_at <= time.time():
        raise AuthenticationFailed("This token has expired.", "token_expired")
    if game := _game_of_issuer((game_id, key_id)):
        return game
    if expires_at is None:
        raise AuthenticationFailed("This key has been revoked.", "invalid_key")
    raise AuthenticationFailed("The key that made this token is revoked.", "invalid_token")


def _digest(secret: str) -> str:
    # Keys are long and random, so a slow password hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


@ttl_cache
def _key_holder(digest: str) -> Caller | None:
    key = ApiKey.objects.select_related("game").filter(digest=digest, revoked_at=None).first()
    return Caller(key.game, key.pk, is_server=True) if key else None


@ttl_cache
def _game_of_issuer(issuer: tuple[int, int | None]) -> Game | None:
    game_id, key_id = issuer
    games = Game.objects.filter(pk=game_id)
    if key_id is not None:  # staff pages issue tokens without a key
        games = games.filter(keys=key_id, keys__revoked_at=None)
    return games.first()

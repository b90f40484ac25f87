"""What a staff member may do, and in which games. Every staff page reads rows through `visible`."""

from typing import Any, TypeVar

from django.core.exceptions import PermissionDenied
from django.db.models import Model, Q, QuerySet
from django.http import HttpRequest

from agl.core.models import Game
from agl.core.relations import path_to

Rows = TypeVar("Rows", bound=QuerySet[Any, Any])

GAME_LIMIT = "agl.game_limit"


class MissingPermission(PermissionDenied):
    def __init__(self, *permissions: str) -> None:
        super().__init__()
        #: Any one of them would do.
        self.permissions = permissions


def require_any(request: HttpRequest, *permissions: str) -> None:
    if not any(map(request.user.has_perm, permissions)):
        raise MissingPermission(*permissions)


def game_limit(request: HttpRequest) -> list[Game] | None:
    """The only games that this staff member may see, or None for every game."""
    if request.user.is_superuser:
        return None
    if GAME_LIMIT not in request.META:
        request.META[GAME_LIMIT] = list(Game.objects.filter(staff=request.user.pk or 0))
    return request.META[GAME_LIMIT] or None


def editable(request: HttpRequest, rows: Rows) -> Rows:
    """The rows of this staff member's games."""
    games = game_limit(request)
    return rows if games is None else rows.filter(_owned_by(games, rows.model))


def visible(request: HttpRequest, rows: Rows) -> Rows:
    """As `editable`, with the rows that every game shares, such as the shipped character."""
    games = game_limit(request)
    return (
        rows if games is None else rows.filter(_owned_by(games, rows.model) | _shared(rows.model))
    )


def _owned_by(games: list[Game], model: type[Model]) -> Q:
    path = path_to(model, Game)
    return Q(**{f"{path}__in": [game.pk for game in games]}) if path else Q(pk__in=[])


def _shared(model: type[Model]) -> Q:
    path = path_to(model, Game)
    if path in (None, "pk"):
        return Q()
    key: Any = None
    for name in str(path).split("__"):
        key = (key.related_model if key else model)._meta.get_field(name)
    return Q(**{f"{path}__isnull": True}) if key.null else Q()

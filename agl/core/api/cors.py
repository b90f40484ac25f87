"""Browsers may call from the origins that the caller's game lists."""

import re
from typing import Any

from corsheaders.signals import check_request_enabled
from django.conf import settings
from django.db import DatabaseError
from django.dispatch import receiver
from django.http import HttpRequest

from agl.core.caching import ttl_cache
from agl.core.models import Game

API_PATHS = re.compile(settings.AGL_API_PATHS)


def is_api(request: HttpRequest) -> bool:
    return bool(API_PATHS.match(request.path_info))


@receiver(check_request_enabled)
def is_allowed_origin(request: HttpRequest, **kwargs: Any) -> bool:
    origin = request.META.get("HTTP_ORIGIN")
    if not origin or not is_api(request):
        return False
    if game := request.META.get("agl.game"):
        return origin in game.origins
    # A preflight carries no key, and a refused key names no game. Neither reveals any data.
    try:
        return origin in _origins_of_all_games(None)
    except DatabaseError:
        return False


@ttl_cache
def _origins_of_all_games(_: None) -> set[str]:
    return {origin for game in Game.objects.all() for origin in game.origins}

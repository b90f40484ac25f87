"""How often a caller other than a game's own server may ask, by either transport."""

from django.conf import settings
from rest_framework.exceptions import Throttled

from agl.core import throttle
from agl.core.api.errors import TooLarge
from agl.core.keys import Caller


def count_requests(caller: Caller, weight: int = 1, address: str = "") -> None:
    """Raises Throttled past the limit. A caller with no key is known by its `address`."""
    if caller.is_server or not weight:
        return
    if caller.player_id is not None:
        key = f"player:{caller.game.pk}:{caller.player_id}"
        limit = settings.AGL_PLAYER_REQUESTS_PER_MINUTE
    else:
        key = f"address:{address}"
        limit = settings.AGL_ANONYMOUS_REQUESTS_PER_MINUTE
    if weight >= limit > 1:  # with the request itself, it could never fit
        raise TooLarge(f"This counts as over {limit} requests, a minute's limit. Send it in parts.")
    if wait := throttle.seconds_to_wait(key, limit, weight=weight):
        raise Throttled(wait, f"The limit is {limit} requests a minute.")

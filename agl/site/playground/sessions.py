"""A staff member's own player in a game, and what the page needs to play as that player."""

import time
from typing import Any

from agl.core import keys
from agl.core.erasure import erase_player
from agl.core.models import Game
from agl.llm import provider
from companion.services import characters
from companion.services.adjustments import Adjustment, adjust
from emotion.services.rulebooks import rulebook_of
from rei.services import accounts, subscriptions

TOKEN_SECONDS = 3600
MAX_NAME_LENGTH = 100
GIFT_POINTS = 5


def player_id_for(username: str) -> str:
    return f"playground-{username[:MAX_NAME_LENGTH]}"


def open_session(game: Game, player_id: str) -> dict[str, Any]:
    book = rulebook_of(game)
    slugs = characters.slugs_open_to(game)
    expires_at = round(time.time()) + TOKEN_SECONDS
    return {
        "token": keys.create_token(keys.Caller(game), player_id, expires_at),
        "expiresIn": TOKEN_SECONDS,
        "playerId": player_id,
        "hasModel": provider.is_configured(),
        "characters": {slug: characters.get_persona(game, slug).name for slug in slugs},
        "eventTypes": book.event_types,
        "personalities": list(book.personalities),
        "regions": list(book.regions),
        "expressions": {name: dict(each.expression) for name, each in book.emotions.items()},
    }


def subscribe(game: Game, player_id: str) -> int:
    """Returns the balance. A plan that staff gave the player in the admin is kept."""
    account = accounts.standing(game, player_id)
    if account.plan is None:
        account = subscriptions.subscribe(game, player_id, subscriptions.STANDARD)
    return account.balance


def give_gift(game: Game, player_id: str, character: str, reference: str) -> int:
    """Returns the affection that it added."""
    characters.get_persona(game, character)
    return adjust(game, player_id, character, Adjustment("a gift", reference, GIFT_POINTS)).delta


def start_over(game: Game, player_id: str) -> None:
    erase_player(game, player_id, "the playground")

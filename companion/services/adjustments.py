"""Changes of affection that come from outside the chat: the game's server, events and staff."""

from dataclasses import dataclass
from datetime import datetime, time

from django.db import transaction
from django.db.models import Sum

from agl.core import players
from agl.core.models import Game
from companion.domain.affection import Reason, clamp
from companion.domain.event_rules import EventRules, GameEvent
from companion.models import AffectionEntry, Conversation


@dataclass(frozen=True)
class Adjustment:
    """Adds `delta`, or sets `level`."""

    note: str
    reference: str = ""
    delta: int = 0
    level: int | None = None
    author: str = ""  # a member of staff; empty for the game's server


@transaction.atomic
def adjust(game: Game, player_id: str, character: str, change: Adjustment) -> AffectionEntry:
    """A repeated reference gives the first entry, and changes nothing."""
    conversation, _ = Conversation.objects.get_or_create(
        player=players.lock(game, player_id), character=character, defaults={"game": game}
    )
    # The exclusion repeats the index's condition, without which SQLite will not use it.
    named = conversation.entries.exclude(reference="")
    if earlier := next(iter(named.filter(reference=change.reference)), None):
        return earlier
    level = conversation.level + change.delta if change.level is None else change.level
    # Written even if it moves nothing, so that the reference is used up.
    entry = _post(
        conversation,
        level,
        Reason.STAFF if change.author else Reason.GAME,
        note=change.note,
        reference=change.reference,
        author=change.author,
    )
    conversation.save(update_fields=["level"])
    return entry


def apply_event(conversation: Conversation, rules: EventRules, event: GameEvent) -> int:
    """Returns the change. The caller holds the player's lock, and saves the level."""
    wanted = rules.affection_for(event)
    if not wanted:
        return 0
    game = conversation.game
    midnight = datetime.combine(game.today(), time(), game.zone)
    today = conversation.entries.filter(reason=Reason.GAME_EVENT, created_at__gte=midnight)
    # Gains and losses are capped apart, so that a loss makes no room for more gains.
    alike = today.filter(delta__gt=0) if wanted > 0 else today.filter(delta__lt=0)
    room = max(0, rules.daily_cap - abs(alike.aggregate(total=Sum("delta", default=0))["total"]))
    level = clamp(conversation.level + max(-room, min(room, wanted)))
    if level == conversation.level:
        return 0
    return _post(conversation, level, Reason.GAME_EVENT, note=event.type).delta


def _post(conversation: Conversation, level: int, reason: Reason, **fields: str) -> AffectionEntry:
    before, conversation.level = conversation.level, clamp(level)
    return conversation.entries.create(
        delta=conversation.level - before, level=conversation.level, reason=reason, **fields
    )

"""Game events as a character sees them: one that has just come, and the one that she last saw."""

import json
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from django.utils import timezone

from agl.core.api.errors import Conflict
from agl.core.models import Game
from agl.core.names import normalize_key
from companion import resources
from companion.domain.affection import START
from companion.domain.context import RecentEvent
from companion.domain.event_rules import SESSION_START, GameEvent
from companion.domain.reactions import ReactionState
from companion.models import Conversation, Message
from emotion.domain.facts import clean, key_of, read_facts
from emotion.domain.rulebook import NEUTRAL
from emotion.domain.streaks import STREAKS
from emotion.models import Event
from emotion.services import feelings, recording
from emotion.services.repeats import ID_TAKEN
from emotion.services.submissions import Submission

AWAY = {"awayMinutes": 60, "awayHours": 3600, "awayDays": 86400}
START_UP = timedelta(minutes=1)  # events this close before a session start are part of it
MAX_SLOT_LENGTH = 60
MAX_DEPTH = 3
DETAILS_DESCRIBED = 8


def record(game: Game, sent: Submission) -> Event:
    """Store it, or find the first with its id. The player stays locked until the commit."""
    [row] = recording.record(game, [sent])
    if ID_TAKEN in row["warnings"]:
        raise Conflict("This event_id is already in use.", "event_id_taken")
    return Event(**row)


def read(event: Event, conversation: Conversation, fields: frozenset[str]) -> GameEvent:
    """`fields` are the facts that her rules test or name."""
    at, kind = (
        min(event.occurred_at, event.created_at).timestamp(),
        normalize_key(event.effective_type),
    )
    facts, _ = read_facts(event.data, event.context, fields)
    if any(kind in types and streak not in facts for streak, types, _ in STREAKS):
        streak, length = feelings.load(conversation.game, event.player_id).streak_extended_by(kind)
        facts[streak] = length
    if kind == SESSION_START:
        facts = read_facts(_absence(event, at, conversation), {})[0] | facts

    details = dict(_words(event.data))
    words = {key_of(name): word for name, word in (*_words(event.context), *details.items())}
    counts = {key: str(fact) for key, fact in facts.items() if isinstance(fact, int)}
    shown = json.dumps(dict(list(details.items())[:DETAILS_DESCRIBED]), ensure_ascii=False)
    description = (event.type, f"({event.reasoning})" * event.has_rule, shown * bool(details))
    guessed = event.guess["emotion"] if event.guess and event.emotion == NEUTRAL else None
    return GameEvent(
        type=event.type,
        counts_as=event.counts_as,
        emotion=guessed or event.emotion,
        at=at,
        facts=facts,
        slots=words | counts,
        description=" ".join(filter(None, description)),
    )


def recent(conversation: Conversation) -> RecentEvent | None:
    """What she last saw, if that was a moment ago."""
    focus = ReactionState.from_dict(conversation.reaction_state).focus_at(
        timezone.now().timestamp()
    )
    seen = conversation.reactions.filter(event=focus.event).first() if focus else None
    if seen is None:
        return None
    recap = seen.recaps.get(conversation.language) or resources.plain_recap(conversation.language)
    return RecentEvent(seen.description, seen.emotion, recap)


def _words(fields: Mapping[str, Any], parents: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    """Each value that could stand in a spoken line, under a name such as `boss.name`."""
    for name, value in fields.items():
        path = (*parents, name[:MAX_SLOT_LENGTH])
        if isinstance(value, dict) and len(path) < MAX_DEPTH:
            yield from _words(value, path)
        elif isinstance(value, str) and len(value) <= MAX_SLOT_LENGTH:
            word = " ".join(value.split())
            if word and word.isprintable():
                yield ".".join(path), word
        elif isinstance(value, int | float) and not isinstance(value, bool):
            yield ".".join(path), str(clean(value))[:MAX_SLOT_LENGTH]


def _absence(event: Event, at: float, conversation: Conversation) -> dict[str, int | bool]:
    """The facts that a session start gains: the time since the player's last event or line."""
    seen_at = ReactionState.from_dict(conversation.reaction_state).seen_at
    if seen_at is None and not conversation.line_count and conversation.level == START:
        return {"firstMeeting": True}
    cutoff = datetime.fromtimestamp(at, UTC) - START_UP
    played = Event.objects.filter(player=event.player_id, occurred_at__lt=cutoff).order_by("-pk")
    last_played = played.values_list("occurred_at", flat=True).first()
    times = [last_played.timestamp() if last_played else seen_at]
    if conversation.messages.filter(source=Message.Source.CLIENT).exists():
        times.append(conversation.last_spoke_at.timestamp())
    last = max((time for time in times if time and time <= at), default=None)
    return {name: int((at - last) // seconds) for name, seconds in AWAY.items()} if last else {}

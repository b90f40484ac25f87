"""Narrates a client's context, holding each player's throttle across processes."""

import time
from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from pydantic import TypeAdapter

from agl.core import players
from agl.core.models import Game, Player
from rei.domain.coaching.assessment import assess
from rei.domain.facts.reads import villain_of
from rei.domain.facts.spot import Mode, Spot
from rei.domain.narration.bank import Locale
from rei.domain.narration.live import narrate_live
from rei.domain.narration.memory import NarratorMemory, Stamp, observe
from rei.domain.narration.moments import View
from rei.domain.narration.narrator import Briefing
from rei.models import LiveSession, NarrationKind
from rei.resources import narrator_for, policy
from rei.services import mood, preferences, seats
from rei.services.narrations import LogEntry, Logged

_MEMORY = TypeAdapter(NarratorMemory)
# One query gives all that a line needs to know of a player who has been here before.
_RETURNING = Player.objects.filter(rei_session__isnull=False).select_related(
    "rei_session", "rei_preferences"
)
# After a wait, Postgres reads again only the rows that it locks, so the session is locked too.
_RETURNING_LOCKED = _RETURNING.select_for_update(no_key=True, of=("self", "rei_session"))


@dataclass(frozen=True)
class LiveRequest:
    spot: Spot
    locale: Locale | None = None  # by default, the player's own
    view: View = View.KEY
    player_id: str | None = None
    hand_id: str | None = None
    now_ms: int | None = None


def narrate(game: Game, request: LiveRequest) -> Logged[Briefing]:
    entry = LogEntry(game, NarrationKind(request.spot.mode), live_hand_id=request.hand_id)
    is_live, player = request.spot.mode is Mode.LIVE, None
    if request.player_id is not None:
        if is_live and request.view is View.KEY:
            return _narrate_event(entry, request, request.player_id)
        player = _find(_RETURNING, game, request.player_id) or players.get_or_create(
            game, request.player_id
        )
    # Chips and replays are asked for: they are never throttled, and leave the memory as it is.
    memory = _load_memory(player) if player and is_live else NarratorMemory()
    memory, spot = observe(memory, request.spot, request.hand_id)
    if player and request.view is View.VILLAIN:
        memory = _with_stored_read(memory, player, spot)
    _, briefing = _compose(request, player, memory, spot)
    return Logged(briefing, entry.log(briefing, player))


def export(player: Player) -> Any:
    session = getattr(player, "rei_session", None)
    return session and session.memory


def _narrate_event(entry: LogEntry, request: LiveRequest, player_id: str) -> Logged[Briefing]:
    game = entry.game
    if request.spot.hero and request.spot.hero.cards:
        # Ranking every hand on a board is slow and cached, so it is done before the lock.
        assess(request.spot, policy())
    with transaction.atomic():
        # Under this lock two processes cannot both find the interval free.
        player = _find(_RETURNING_LOCKED, game, player_id) or players.lock(game, player_id)
        memory, spot = observe(_load_memory(player), request.spot, request.hand_id)
        memory = mood.report_result(game, player, memory, spot)
        frustrated = mood.is_frustrated(game, player, spot)
        memory, briefing = _compose(request, player, memory, spot, frustrated=frustrated)
        _save_memory(player, memory)
        return Logged(briefing, entry.log(briefing, player))


def _with_stored_read(memory: NarratorMemory, player: Player, spot: Spot) -> NarratorMemory:
    """The larger sample is used, not the sum: the stored hands may be those that were seen live."""
    chair, stored = villain_of(spot), seats.villain_read(player.pk, spot)
    if chair is None or stored is None or not stored.dealt:
        return memory
    seen = memory.read_of(spot, chair)
    return (
        memory if seen and seen.actions > stored.actions else memory.with_read(spot, chair, stored)
    )


def _compose(
    request: LiveRequest,
    player: Player | None,
    memory: NarratorMemory,
    spot: Spot,
    *,
    frustrated: bool = False,
) -> tuple[NarratorMemory, Briefing]:
    now = Stamp(time.time_ns() // 1_000_000, request.now_ms)
    narrator = narrator_for(preferences.locale_for(player, request.locale))
    return narrate_live(narrator, memory, spot, request.view, now, frustrated=frustrated)


def _find(among: QuerySet[Player], game: Game, player_id: str) -> Player | None:
    return next(iter(among.filter(game=game, external_id=player_id)), None)


def _load_memory(player: Player) -> NarratorMemory:
    return _MEMORY.validate_python(export(player) or {})


def _save_memory(player: Player, memory: NarratorMemory) -> None:
    stored = _MEMORY.dump_python(memory, mode="json", exclude_defaults=True)
    LiveSession(player=player, memory=stored).save()

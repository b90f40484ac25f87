"""The narration log, which every route writes to."""

import time
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar
from uuid import UUID

from django.utils import timezone

from agl.core import bulk, usage
from agl.core.ids import new_id
from agl.core.models import Feature, Game, Player
from rei.domain.narration.narrator import Briefing, Tier
from rei.domain.plain import plain_figures
from rei.models import Hand, Narration

T = TypeVar("T")

_EXPORTED = [
    each.attname for each in Narration._meta.concrete_fields if each.name not in ("game", "player")
]


@dataclass(frozen=True)
class Logged(Generic[T]):
    value: T
    id: UUID | None  # None for a line that was not spoken


@dataclass(frozen=True)
class LogEntry:
    """Where a narration belongs. Make it first: it also times the work."""

    game: Game
    kind: Narration.Kind
    hand: Hand | None = None
    live_hand_id: str | None = None
    started_ns: int = field(default_factory=time.perf_counter_ns)

    def log(
        self, briefing: Briefing, player: Player | None, *also: bulk.Write, step: int | None = None
    ) -> UUID | None:
        """Record a spoken line and count it, in one round trip with any other writes."""
        if briefing.silence:
            bulk.run(*also)
            return None
        log_id, lite = new_id(), briefing.lite
        row = {
            "id": log_id,
            "game_id": self.game.pk,
            "player_id": player.pk if player else None,
            "hand_id": self.hand.pk if self.hand else None,
            "step": step,
            "live_hand_id": self.live_hand_id or "",
            "kind": self.kind.value,
            "view": briefing.view.value,
            "locale": briefing.locale.value,
            "tier": Tier.LITE.value,
            "moment": briefing.moment.value,
            "status_tag": lite.status_tag.value,
            "key_line": lite.key_line,
            "details": lite.details,
            "facts": plain_figures(briefing.facts),
            "created_at": timezone.now(),
        }
        tally = usage.Tally(rule=1, latency_us=(time.perf_counter_ns() - self.started_ns) // 1000)
        counting = usage.counting(self.game, Feature.REI, tally)
        bulk.run(*also, bulk.insert(Narration, [row]), counting)
        return log_id


def export(player: Player) -> list[dict[str, Any]]:
    return list(player.narrations.order_by("pk").values(*_EXPORTED))

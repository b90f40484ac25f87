"""The narration log, which every route writes to."""

import time
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from agl.core import usage
from agl.core.models import Feature, Game, Player
from rei.domain.narration.narrator import Briefing, Tier
from rei.domain.plain import plain_figures
from rei.models import Hand, Narration, NarrationKind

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
    kind: NarrationKind
    hand: Hand | None = None
    live_hand_id: str | None = None
    started_ns: int = field(default_factory=time.perf_counter_ns)

    def log(
        self, briefing: Briefing, player: Player | None, *, step: int | None = None
    ) -> UUID | None:
        """Record a spoken line and count it."""
        if briefing.silence:
            return None
        lite = briefing.lite
        tally = usage.Tally(rule=1, latency_us=(time.perf_counter_ns() - self.started_ns) // 1000)
        with transaction.atomic(savepoint=False):
            narration = Narration.objects.create(
                game=self.game,
                player=player,
                hand=self.hand,
                step=step,
                live_hand_id=self.live_hand_id or "",
                kind=self.kind,
                view=briefing.view,
                locale=briefing.locale,
                tier=Tier.LITE,
                moment=briefing.moment,
                status_tag=lite.status_tag,
                key_line=lite.key_line,
                details=lite.details,
                facts=plain_figures(briefing.facts),
            )
            usage.count(self.game, Feature.REI, tally)
        return narration.pk


def export(player: Player) -> QuerySet[Narration, Any]:
    rows: QuerySet[Narration, Any] = player.narrations.values(*_EXPORTED)
    return rows

"""Sums a player's stored hands into their review."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import Coalesce

from agl.core.models import Player
from rei.domain.facts.seating import Position
from rei.domain.review.leaks import Leak, dearest_leaks
from rei.domain.review.results import HandResult, Winnings, per_100, winnings_of
from rei.domain.review.seats import Statistic
from rei.models import Hand, HandAnalysis, HandSeat
from rei.services import analysis

#: An opponent is a regular from this many shared hands.
REGULAR_HANDS = 10
MAX_OPPONENTS = 20

_PREFLOP_ORDER = [*list(Position)[2:], Position.SMALL_BLIND, Position.BIG_BLIND]
_TOTALS = {
    "hands": Count("pk"),
    "finished": Count("net_bb"),
    "won_bb": Sum("net_bb", default=0.0),
    **{f"{each}_sample": Count(each.value) for each in Statistic},
    **{f"{each}_count": Count("pk", filter=Q(**{each.value: True})) for each in Statistic},
}


@dataclass(frozen=True, slots=True)
class Frequency:
    count: int
    sample: int

    @property
    def share(self) -> float | None:
        return round(self.count / self.sample, 4) if self.sample else None


@dataclass(frozen=True, slots=True)
class SeatTotals:
    hands: int
    net_bb: float
    bb_per_100: float | None
    frequencies: dict[Statistic, Frequency]


@dataclass(frozen=True, slots=True)
class AnalysisProgress:
    total: int
    analysed: int
    skipped: int  # of those analysed, the hands in which the player has no seat
    decisions: int


@dataclass(frozen=True, slots=True)
class Review:
    progress: AnalysisProgress
    winnings: Winnings
    overall: SeatTotals
    positions: dict[Position, SeatTotals]
    misplays: int
    leaks: list[Leak]
    opponents: dict[str, SeatTotals]


def review_of(player: Player | None, start: datetime | None, end: datetime | None) -> Review:
    """Both ends are included. A player who is not known has an empty review."""
    hands = analysis.reviewed_hands(player) if player else Hand.objects.none()
    seats = player.hand_seats.all() if player else HandSeat.objects.none()
    hands = hands.alias(at=Coalesce("played_at", "created_at"))
    if start:
        hands, seats = hands.filter(at__gte=start), seats.filter(played_at__gte=start)
    if end:
        hands, seats = hands.filter(at__lte=end), seats.filter(played_at__lte=end)

    own = seats.filter(is_own=True)
    graded = HandAnalysis.objects.filter(
        hand__in=hands, version=analysis.version(), misplays__isnull=False
    )
    stored = graded.order_by("-pk").values_list("misplays", flat=True)
    misplays = analysis.MISPLAYS.validate_python([each for some in stored for each in some or ()])
    return Review(
        progress=_progress(hands),
        winnings=_winnings(own),
        overall=_seat_totals(own.aggregate(**_TOTALS)),
        positions=_positions(own),
        misplays=len(misplays),
        leaks=dearest_leaks(misplays),
        opponents=_opponents(seats),
    )


def _progress(hands: QuerySet[Hand]) -> AnalysisProgress:
    is_analysed = Q(analysis__version=analysis.version())
    has_seats = Exists(HandSeat.objects.filter(hand=OuterRef("pk")))
    counts = hands.aggregate(
        total=Count("pk"),
        analysed=Count("pk", filter=is_analysed),
        skipped=Count("pk", filter=is_analysed & ~Q(has_seats)),
        decisions=Sum("analysis__decisions", filter=is_analysed, default=0),
    )
    return AnalysisProgress(**counts)


def _winnings(own: QuerySet[HandSeat]) -> Winnings:
    finished = own.filter(net__isnull=False).order_by("played_at", "hand")
    rows = finished.values_list("net", "net_bb", "went_to_showdown", "hand__currency", "tournament")
    return winnings_of([HandResult._make(row) for row in rows])


def _positions(own: QuerySet[HandSeat]) -> dict[Position, SeatTotals]:
    rows = {row["position"]: row for row in own.values("position").annotate(**_TOTALS)}
    return {each: _seat_totals(rows[each]) for each in _PREFLOP_ORDER if each in rows}


def _opponents(seats: QuerySet[HandSeat]) -> dict[str, SeatTotals]:
    named = seats.filter(is_own=False).exclude(name="").values("name").alias(met=Count("pk"))
    regulars = named.annotate(**_TOTALS).filter(met__gte=REGULAR_HANDS).order_by("-met", "name")
    return {row["name"]: _seat_totals(row) for row in regulars[:MAX_OPPONENTS]}


def _seat_totals(row: Mapping[str, Any]) -> SeatTotals:
    frequencies = {
        each: Frequency(row[f"{each}_count"], row[f"{each}_sample"]) for each in Statistic
    }
    net_bb = row["won_bb"]
    return SeatTotals(row["hands"], round(net_bb, 2), per_100(net_bb, row["finished"]), frequencies)

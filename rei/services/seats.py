"""The rows that a review's statistics and the villain chip are counted from."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from django.db.models import Count, Q, Sum

from rei.domain.facts.reads import Read, read_from, villain_of
from rei.domain.facts.spot import Spot
from rei.domain.hand import ActionType, Table
from rei.domain.readers import Source
from rei.domain.review.seats import SeatSummary, summarize_seats
from rei.domain.tape import Tape
from rei.models import Hand, HandSeat


@dataclass(frozen=True)
class TableSummary:
    """What is kept of a tape until its hand has been stored."""

    table: Table
    seats: Sequence[SeatSummary]

    @classmethod
    def of(cls, tape: Tape) -> Self:
        return cls(tape.table, summarize_seats(tape))


def own_chair(hand: Hand, player_id: str) -> int | None:
    """The hand's hero, or else the seat that is named like the player."""
    if hand.hero_chair is not None:
        return hand.hero_chair
    named = (seat for seat in hand.results if seat["name"].casefold() == player_id.casefold())
    return next((int(seat["chair"]) for seat in named), None)


def rows_for(hand: Hand, player_id: str, summary: TableSummary) -> list[HandSeat]:
    """Unsaved. A hand that the player was not in has none."""
    chair, table = own_chair(hand, player_id), summary.table
    if chair is None or hand.player_id is None or hand.is_example:
        return []
    return [
        HandSeat(
            hand_id=hand.pk,
            player_id=hand.player_id,
            played_at=hand.time,
            chair=seat.chair,
            is_own=seat.chair == chair,
            name="" if _is_unnamed(hand, seat) else seat.name,
            position=seat.position or "",
            tournament=table.tournament,
            net=seat.net,
            net_bb=None if seat.net is None else float(seat.net / table.bb),
            bets=seat.actions[ActionType.BET] + seat.actions[ActionType.RAISE],
            calls=seat.actions[ActionType.CALL],
            checks=seat.actions[ActionType.CHECK],
            folds=seat.actions[ActionType.FOLD],
            **{statistic.value: did for statistic, did in seat.outcomes.items()},
        )
        for seat in summary.seats
    ]


def villain_read(player_pk: int, spot: Spot, before: Hand | None = None) -> Read | None:
    """The villain's actions in this spot, added to those in the player's stored hands."""
    chair = villain_of(spot)
    if chair is None or not (name := spot.player(chair).name):
        return None
    seats = HandSeat.objects.filter(player=player_pk, name=name)
    if before:
        same_time = Q(played_at=before.time, hand__lt=before.pk)
        seats = seats.filter(Q(played_at__lt=before.time) | same_time)
    totals = seats.aggregate(
        hands=Count("pk"),
        dealt=Count("vpip"),
        entered=Count("pk", filter=Q(vpip=True)),
        raised=Count("pk", filter=Q(pfr=True)),
        **{action: Sum(action, default=0) for action in ("bets", "calls", "checks", "folds")},
    )
    return read_from(spot.moves, chair, Read(**totals))


def _is_unnamed(hand: Hand, seat: SeatSummary) -> bool:
    """The readers name an unnamed seat by its number, which is nobody's name from hand to hand."""
    stand_ins = {
        Source.SPEC: [f"Chair {seat.chair}"],
        Source.PHH: [f"p{seat.chair + 1}"],
        Source.OHH: [f"Seat {seat.chair}", f"Seat {seat.chair + 1}"],
    }
    return seat.name in stand_ins.get(Source(hand.source), ())

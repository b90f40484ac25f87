"""Winnings over many hands. Stakes differ, so the graph is in big blinds."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from rei.domain.money import ZERO, Chips

MAX_POINTS = 500


class HandResult(NamedTuple):
    net: Chips
    net_bb: float
    went_to_showdown: bool | None
    currency: str
    tournament: bool


@dataclass(frozen=True, slots=True)
class GraphPoint:
    hands: int
    net_bb: float
    showdown_bb: float
    non_showdown_bb: float


@dataclass(frozen=True, slots=True)
class CurrencyTotal:
    currency: str | None
    tournament: bool
    hands: int
    net: Chips


@dataclass(frozen=True, slots=True)
class Winnings:
    hands: int
    net_bb: float
    bb_per_100: float | None
    totals: list[CurrencyTotal]
    graph: list[GraphPoint]


def winnings_of(results: Sequence[HandResult]) -> Winnings:
    """`results` are in the order of play."""
    graph = _graph(results)
    net_bb = graph[-1].net_bb
    return Winnings(len(results), net_bb, per_100(net_bb, len(results)), _totals(results), graph)


def per_100(net_bb: float, hands: int) -> float | None:
    return round(100 * net_bb / hands, 2) if hands else None


def _graph(results: Sequence[HandResult]) -> list[GraphPoint]:
    points, every = [GraphPoint(0, 0, 0, 0)], ceil(len(results) / MAX_POINTS)
    net = showdown = 0.0
    for count, result in enumerate(results, 1):
        net += result.net_bb
        showdown += result.net_bb if result.went_to_showdown else 0
        if count % every == 0 or count == len(results):
            sums = (round(each, 2) for each in (net, showdown, net - showdown))
            points.append(GraphPoint(count, *sums))
    return points


def _totals(results: Sequence[HandResult]) -> list[CurrencyTotal]:
    nets: dict[tuple[str, bool], list[Chips]] = defaultdict(list)
    for result in results:
        nets[result.currency, result.tournament].append(result.net)
    totals = (
        CurrencyTotal(currency or None, tournament, len(amounts), sum(amounts, ZERO))
        for (currency, tournament), amounts in nets.items()
    )
    return sorted(totals, key=lambda total: -total.hands)

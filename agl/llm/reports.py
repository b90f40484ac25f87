"""What the ledger and the usage counts say about a period."""

import calendar
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import Any

from django.db.models import Count, Q, QuerySet, Sum
from django.utils import timezone

from agl.core import usage
from agl.core.models import Feature, Game, Usage
from agl.core.money import NanoDollars, exact_dollars
from agl.llm.budgets import BudgetStatus
from agl.llm.models import Budget, BudgetDay, CostEntry

DEAREST_SHOWN = 10
PACE_DAYS = 7
CSV_HEADER = [
    *["time", "budget_day", "game", "feature", "subject", "player_id", "model", "outcome"],
    *["input_tokens", "output_tokens", "cost_usd", "latency_ms"],
]


def today_of(game: Game | None) -> date:
    """The game's date, or the latest date that any game has reached."""
    games = [game] if game else Game.objects.all()
    return max((game.today() for game in games), default=timezone.now().date())


def statuses_today(game: Game | None) -> list[BudgetStatus]:
    """Every feature of one game, or of all games, in three queries."""
    games = [game] if game else list(Game.objects.all())
    budgets = {(b.game_id, b.feature): b for b in Budget.objects.filter(game__in=games)}
    recent = BudgetDay.objects.filter(game__in=games, date__in={game.today() for game in games})
    days = {(day.game_id, day.feature, day.date): day for day in recent}
    statuses = []
    for each in games:
        for feature in Feature.values:
            key = (each.pk, feature, each.today())
            day = days.get(key) or BudgetDay(feature=feature, date=each.today())
            day.game = each
            statuses.append(BudgetStatus(budgets.get(key[:2]) or Budget(feature=feature), day))
    return statuses


def usage_today(game: Game | None) -> usage.Tally:
    todays = Q(pk=None)
    for each in [game] if game else Game.objects.all():
        todays |= Q(game=each, date=each.today())
    return usage.total(Usage.objects.filter(todays))


def month_projection(game: Game | None) -> NanoDollars:
    """This month's spend so far, and each day left at the pace of the last week."""
    today = today_of(game)
    days = BudgetDay.objects.filter(_of(game), spent__gt=0)
    so_far = _spent(days.filter(date__gte=today.replace(day=1)))
    first_day = days.order_by("date").values_list("date", flat=True).first() or today
    # A game that began two days ago has a pace of two days, not seven.
    since = max(first_day, today - timedelta(days=PACE_DAYS - 1))
    days_left = calendar.monthrange(today.year, today.month)[1] - today.day
    pace = _spent(days.filter(date__gte=since)) // max((today - since).days + 1, 1)
    return so_far + pace * days_left


@dataclass(frozen=True)
class Period:
    game: Game | None
    first: date
    last: date

    @property
    def dates(self) -> list[date]:
        return [self.first + timedelta(days=n) for n in range((self.last - self.first).days + 1)]

    @property
    def scope(self) -> Q:
        return _of(self.game) & Q(date__range=(self.first, self.last))

    @property
    def entries(self) -> QuerySet[CostEntry]:
        return CostEntry.objects.filter(self.scope)

    @cached_property
    def spent_by_day(self) -> dict[tuple[date, str], NanoDollars]:
        sums = BudgetDay.objects.filter(self.scope).values_list("date", "feature")
        return {(day, feature): int(spent) for day, feature, spent in sums.annotate(Sum("spent"))}

    @property
    def spent(self) -> NanoDollars:
        return sum(self.spent_by_day.values())

    @cached_property
    def tally(self) -> usage.Tally:
        return usage.total(Usage.objects.filter(self.scope))

    def tally_by_feature(self) -> dict[Feature, usage.Tally]:
        rows = Usage.objects.filter(self.scope)
        return {feature: usage.total(rows.filter(feature=feature)) for feature in Feature}

    def dearest(self, *columns: str, **where: Any) -> list[dict[str, Any]]:
        groups = self.entries.filter(**where).values(*columns)
        totals = groups.annotate(calls=Count("pk"), total=Sum("cost")).order_by("-total")
        return [dict(row, total=int(row["total"])) for row in totals[:DEAREST_SHOWN]]

    def csv_rows(self) -> Iterator[list[Any]]:
        for entry in self.entries.select_related("game", "player").order_by("pk").iterator():
            yield [
                *[entry.created_at.isoformat(), entry.date, entry.game.slug, entry.feature],
                *[entry.subject, entry.player.external_id if entry.player else "", entry.model],
                *[entry.outcome, entry.input_tokens, entry.output_tokens],
                *[exact_dollars(entry.cost), entry.latency_ms],
            ]


def _of(game: Game | None) -> Q:
    return Q(game=game) if game else Q()


def _spent(days: QuerySet[BudgetDay]) -> NanoDollars:
    return int(days.aggregate(total=Sum("spent", default=0))["total"])

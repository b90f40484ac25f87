"""What the ledger and the usage counts say about a period."""

import calendar
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cached_property
from typing import Any

from django.db.models import Count, Q, QuerySet, Sum
from django.utils import timezone

from agl.core import usage
from agl.core.models import Feature, Game, Job, Usage
from agl.core.money import NanoDollars, exact_dollars
from agl.llm import lifecycle
from agl.llm.budgets import ZONE_SPREAD, BudgetStatus, RefusalCause, current_day
from agl.llm.model_tasks import Fallback
from agl.llm.models import Budget, BudgetDay, CostEntry, Outcome

#: None is every game.
Games = list[Game] | None

DEAREST_SHOWN = 10
FAILURES_SHOWN = 5
PACE_DAYS = 7
CSV_HEADER = [
    *["time", "budget_day", "game", "feature", "subject", "player_id", "model", "outcome"],
    *["input_tokens", "output_tokens", "cost_usd", "latency_ms"],
    *["cache_write_tokens", "cache_read_tokens", "request_id"],
]
#: Keyed by a request's refusal or a job's failure.
LOCAL_REASONS: dict[str, str] = {
    RefusalCause.BUDGET: "The day's budget could not cover the call",
    RefusalCause.PLAYER_CAP: "The player had spent their share of the budget",
    RefusalCause.ML_RATE: "The model had answered its share of the day's events",
    RefusalCause.UNAVAILABLE: "The model was paused, or had no price",
    Fallback.BUDGET: "The money ran out while the job waited",
    Fallback.PROVIDER: "The service failed, or the job was not run in time",
    Fallback.TOO_LATE: "The request had stopped waiting before the job's turn came",
    Fallback.INVALID_REPLY: "The model's reply could not be used",
    Fallback.NO_API_KEY: "The worker had no model key",
}


def today_of(games: Games) -> date:
    """The latest date that any of the games has reached."""
    return max((game.today() for game in _listed(games)), default=timezone.now().date())


def statuses_today(games: Games) -> list[BudgetStatus]:
    """Every feature of each game, in three queries."""
    games = _listed(games)
    budgets = {(b.game_id, b.feature): b for b in Budget.objects.filter(game__in=games)}
    today = timezone.now().date()
    recent = BudgetDay.objects.filter(
        game__in=games, date__range=(today - ZONE_SPREAD, today + ZONE_SPREAD)
    )
    latest = {(day.game_id, day.feature): day for day in recent.order_by("date")}
    return [
        BudgetStatus(
            budgets.get((each.pk, feature)) or Budget(feature=feature),
            current_day(each, feature, latest.get((each.pk, feature))),
        )
        for each in games
        for feature in Feature.values
    ]


def usage_today(games: Games) -> usage.Tally:
    todays = Q(pk=None)
    for each in _listed(games):
        todays |= Q(game=each, date=each.today())
    return usage.total(Usage.objects.filter(todays))


def month_projection(games: Games) -> NanoDollars:
    """This month's spend so far, and each day left at the pace of the last week."""
    today = today_of(games)
    days = BudgetDay.objects.filter(_of(games), spent__gt=0)
    so_far = _spent(days.filter(date__gte=today.replace(day=1)))
    first_day = days.order_by("date").values_list("date", flat=True).first() or today
    # A game that began two days ago has a pace of two days, not seven.
    since = max(first_day, today - timedelta(days=PACE_DAYS - 1))
    days_left = calendar.monthrange(today.year, today.month)[1] - today.day
    pace = _spent(days.filter(date__gte=since)) // max((today - since).days + 1, 1)
    return so_far + pace * days_left


@dataclass(frozen=True)
class Period:
    games: Games
    first: date
    last: date

    @property
    def dates(self) -> list[date]:
        return [self.first + timedelta(days=n) for n in range((self.last - self.first).days + 1)]

    @property
    def scope(self) -> Q:
        return _of(self.games) & Q(date__range=(self.first, self.last))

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

    def local_reasons(self) -> list[tuple[str, list[int]]]:
        """Why wanted model answers were not given: each reason, with a count for each feature."""
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        days = BudgetDay.objects.filter(self.scope).values_list("feature")
        for feature, *sums in days.annotate(*(Sum(cause.value) for cause in RefusalCause)):
            for cause, count in zip(RefusalCause, sums, strict=True):
                counts[cause][feature] += count
        for kind, failure, count in self._failed_jobs():
            reason = failure if failure in LOCAL_REASONS else Fallback.PROVIDER
            counts[reason][lifecycle.registered[kind].feature] += count
        return [
            (words, [counts[reason][feature] for feature in Feature.values])
            for reason, words in LOCAL_REASONS.items()
            if counts[reason].total()
        ]

    def latest_failures(self) -> list[CostEntry]:
        failed = self.entries.filter(outcome__in=[Outcome.ERROR, Outcome.TIMEOUT, Outcome.LOST])
        return list(failed.select_related("game").order_by("-created_at")[:FAILURES_SHOWN])

    def _failed_jobs(self) -> Iterator[tuple[str, str, int]]:
        failed = Job.objects.filter(status=Job.Status.FAILED, kind__in=list(lifecycle.registered))
        for game in _listed(self.games):
            start = datetime.combine(self.first, time.min, game.zone)
            end = datetime.combine(self.last, time.max, game.zone)
            in_period = failed.filter(game=game, created_at__range=(start, end))
            yield from in_period.values_list("kind", "failure").annotate(Count("pk"))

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
                *[entry.cache_write_tokens, entry.cache_read_tokens, entry.request_id],
            ]


def _listed(games: Games) -> list[Game]:
    return games or list(Game.objects.all())


def _of(games: Games) -> Q:
    return Q(game__in=games) if games else Q()


def _spent(days: QuerySet[BudgetDay]) -> NanoDollars:
    return int(days.aggregate(total=Sum("spent", default=0))["total"])

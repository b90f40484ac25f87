"""The queue's size and age, and how often readings are confirmed. Days are UTC."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import accumulate
from typing import Any

from django.db.models import Count, Min, Q, QuerySet
from django.db.models.functions import TruncDate
from django.utils import timezone

from companion.domain.review import ReviewReason
from companion.models import ReviewFlag, Verdict
from companion.services.review import queue

DAYS = 30
AGES = {
    "Under an hour": timedelta(hours=1),
    "1 to 24 hours": timedelta(days=1),
    "1 to 7 days": timedelta(weeks=1),
    "Over a week": None,
}


@dataclass(frozen=True)
class Share:
    confirmed: int = 0
    judged: int = 0

    def __add__(self, other: "Share") -> "Share":
        return Share(self.confirmed + other.confirmed, self.judged + other.judged)

    @property
    def percent(self) -> float | None:
        return round(100 * self.confirmed / self.judged, 1) if self.judged else None


@dataclass(frozen=True)
class Figures:
    days: list[date]
    sizes: list[int]  # items waiting at the end of each day
    ages: dict[ReviewReason, list[int]]  # by most urgent reason, one count for each of AGES
    oldest: datetime | None
    sample: list[Share]  # of sampled lines, by the day on which they were said
    samples_drawn: int
    flagged: list[Share]  # of verdicts that had any other reason, by the day given


def figures(scope: queue.Scope) -> Figures:
    now = timezone.now()
    days = [now.date() - timedelta(days=ago) for ago in reversed(range(DAYS))]
    start = datetime.combine(days[0], time(), UTC)
    items = queue.waiting(scope).order_by()
    verdicts = Verdict.objects.standing().filter(scope.of_items("item__"), created_at__gte=start)
    samples = ReviewFlag.objects.filter(
        scope.of_items("item__"), reason=ReviewReason.SAMPLE, created_at__gte=start
    )

    limits = [Q(waiting_since__gt=now - age) if age else Q() for age in AGES.values()]
    rows = items.values_list("rank").annotate(
        Min("waiting_since"), **{f"n{i}": Count("pk", filter=it) for i, it in enumerate(limits)}
    )
    ages, firsts = {}, []
    for rank, first, *younger in rows.order_by("rank"):
        ages[list(ReviewReason)[rank]] = [
            n - m for m, n in zip([0, *younger], younger, strict=False)
        ]
        firsts.append(first)

    joined = _per_day(items, "waiting_since", start) + _per_day(verdicts, "waiting_since", start)
    left = _per_day(verdicts, "created_at", start)
    changes_since = [left[day] - joined[day] for day in reversed(days[1:])]
    sizes = list(accumulate(changes_since, initial=sum(map(sum, ages.values()))))[::-1]

    judged = samples.filter(verdict__isnull=False)
    return Figures(
        days=days,
        sizes=sizes,
        ages=ages,
        oldest=min(firsts, default=None),
        sample=_shares(judged, "verdict__outcome", days),
        samples_drawn=samples.count(),
        flagged=_shares(verdicts.exclude(reasons=[ReviewReason.SAMPLE]), "outcome", days),
    )


def _per_day(rows: QuerySet[Any], field: str, start: datetime) -> Counter[date]:
    recent = rows.filter(**{f"{field}__gte": start}).order_by()
    return Counter(dict(recent.values_list(TruncDate(field)).annotate(Count("pk"))))


def _shares(rows: QuerySet[Any], outcome: str, days: list[date]) -> list[Share]:
    counted = rows.order_by().values_list(TruncDate("created_at"))
    counted = counted.annotate(
        confirmed=Count("pk", filter=Q(**{outcome: Verdict.Outcome.CONFIRMED})), judged=Count("pk")
    )
    by_day = {day: Share(confirmed, judged) for day, confirmed, judged in counted}
    return [by_day.get(day, Share()) for day in days]

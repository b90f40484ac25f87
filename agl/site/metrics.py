"""Prometheus metrics.

Answers, money and jobs are read from the database, so they are the same from every process and
survive restarts. Request timings are summed over the processes of one `agl serve`.
"""

import os
from collections.abc import Iterator
from functools import cache

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.db.models import Sum
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import constant_time_compare
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from agl.core.jobs import oldest_job_age
from agl.core.models import Job, Usage
from agl.core.money import to_dollars
from agl.llm import reports
from agl.llm.models import BudgetDay, ClaudeModel

REQUEST_SECONDS = Histogram(
    "agl_http_request_duration_seconds",
    "Time taken to answer a request.",
    ["route", "method", "status"],
    buckets=[0.002, 0.005, 0.01, 0.025, 0.1, 0.5, 2, 10],
    registry=None,
)
BY_FEATURE = ["game", "feature"]


@cache
def request_seconds(route: str, method: str, status: int) -> Histogram:
    return REQUEST_SECONDS.labels(route, method, status)


def metrics_view(request: HttpRequest) -> HttpResponse:
    """For a scraper that holds AGL_METRICS_TOKEN, and for superusers."""
    token, given = settings.AGL_METRICS_TOKEN, request.headers.get("Authorization", "")
    holds_token = bool(token) and constant_time_compare(given, f"Bearer {token}")
    if not (holds_token or request.user.is_superuser):
        refusal = "Send AGL_METRICS_TOKEN as a bearer token.\n"
        return HttpResponse(refusal, "text/plain", 401, headers={"WWW-Authenticate": "Bearer"})
    registry = CollectorRegistry()
    registry.register(DatabaseCollector())
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    else:
        registry.register(REQUEST_SECONDS)
    return HttpResponse(generate_latest(registry), CONTENT_TYPE_LATEST)


class DatabaseCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        try:
            found = [*_answers(), *_money(), *_jobs()]
        except (InterfaceError, OperationalError):  # request timings matter most in an outage
            found = []
        yield GaugeMetricFamily("agl_database_up", "1 if the database answers.", bool(found))
        yield from found


def _answers() -> list[Metric]:
    # Not one counter labelled by method: a refined answer leaves "rule", which would then fall.
    given = CounterMetricFamily("agl_answers", "Answers given.", labels=BY_FEATURE)
    cached = CounterMetricFamily("agl_cached_answers", "Answers from a cache.", labels=BY_FEATURE)
    refined = CounterMetricFamily("agl_model_answers", "Answers from the model.", labels=BY_FEATURE)
    totals = Usage.objects.values_list("game__slug", "feature")
    for *labels, by_rule, by_cache, by_model in totals.annotate(
        Sum("rule"), Sum("cached"), Sum("ml")
    ):
        given.add_metric(labels, by_rule + by_cache + by_model)
        cached.add_metric(labels, by_cache)
        refined.add_metric(labels, by_model)
    return [given, cached, refined]


def _money() -> list[Metric]:
    spent = CounterMetricFamily("agl_spent_dollars", "Cost of model calls.", labels=BY_FEATURE)
    days = BudgetDay.objects.values_list("game__slug", "feature")
    for *labels, amount in days.annotate(Sum("spent")):
        spent.add_metric(labels, to_dollars(int(amount)))
    left = GaugeMetricFamily(
        "agl_budget_remaining_dollars", "What is left of today's budget.", labels=BY_FEATURE
    )
    for each in reports.statuses_today(None):
        left.add_metric([each.day.game.slug, each.day.feature], to_dollars(each.remaining))
    return [spent, left]


def _jobs() -> list[Metric]:
    paused = GaugeMetricFamily(
        "agl_model_paused", "1 while calls are paused after failures.", labels=["model"]
    )
    for model in ClaudeModel.objects.all():
        paused.add_metric([model.name], bool(model.pause_end))
    pending, age = Job.objects.filter(status=Job.Status.PENDING).count(), oldest_job_age() or 0
    return [
        paused,
        GaugeMetricFamily("agl_pending_jobs", "Jobs that have not ended.", pending),
        GaugeMetricFamily("agl_oldest_job_age_seconds", "Age of the oldest pending job.", age),
    ]

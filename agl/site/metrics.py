"""Prometheus metrics.

Answers, money and jobs are read from the database, so they are the same from every process and
survive restarts. Request timings are summed over the processes of one `agl serve`.
"""

import os
from collections.abc import Iterator
from functools import cache

from django.conf import settings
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
    "agl_http_request_seconds",
    "Time taken to answer a request.",
    ["route", "method", "status"],
    buckets=[0.002, 0.005, 0.01, 0.025, 0.1, 0.5, 2, 10],
    registry=None,
)
BUDGET = ["game", "feature"]


@cache
def request_seconds(route: str, method: str, status: int) -> Histogram:
    return REQUEST_SECONDS.labels(route, method, status)


class DatabaseCollector(Collector):
    def collect(self) -> Iterator[Metric]:
        answers = CounterMetricFamily("agl_answers", "Answers given.", labels=BUDGET)
        refined = CounterMetricFamily("agl_model_answers", "Those from the model.", labels=BUDGET)
        cached = CounterMetricFamily("agl_cached_answers", "Those from a cache.", labels=BUDGET)
        totals = Usage.objects.values_list("game__slug", "feature")
        for *labels, by_rule, by_cache, by_model in totals.annotate(
            Sum("rule"), Sum("cached"), Sum("ml")
        ):
            answers.add_metric(labels, by_rule + by_cache + by_model)
            cached.add_metric(labels, by_cache)
            refined.add_metric(labels, by_model)
        yield from (answers, cached, refined)

        spent = CounterMetricFamily("agl_spent_dollars", "Cost of model calls.", labels=BUDGET)
        days = BudgetDay.objects.values_list("game__slug", "feature")
        for *labels, amount in days.annotate(Sum("spent")):
            spent.add_metric(labels, to_dollars(int(amount)))
        left = GaugeMetricFamily("agl_budget_remaining_dollars", "Left today.", labels=BUDGET)
        for each in reports.standings_today(None):
            left.add_metric([each.day.game.slug, each.day.feature], to_dollars(each.remaining))
        paused = GaugeMetricFamily("agl_model_paused", "1 after failures.", labels=["model"])
        for model in ClaudeModel.objects.all():
            paused.add_metric([model.name], bool(model.pause_end))
        yield from (spent, left, paused)

        pending = Job.objects.filter(status=Job.Status.PENDING).count()
        yield GaugeMetricFamily("agl_jobs_pending", "Jobs that have not ended.", pending)
        yield GaugeMetricFamily("agl_oldest_job_seconds", "The oldest one.", oldest_job_age() or 0)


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

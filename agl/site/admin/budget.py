from datetime import date, timedelta
from typing import Any

from django import forms
from django.core.validators import MinValueValidator
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.urls import reverse

from agl.core.admin.forms import GameFilterForm
from agl.core.admin.pages import render_page, staff_page
from agl.core.charts import Chart
from agl.core.downloads import csv_download
from agl.core.models import Feature
from agl.core.money import to_dollars
from agl.llm import alerts, provider, reports
from agl.llm.reports import Period
from rei.services import credits

PERMISSION = "llm.view_costentry"
DEFAULT_DAYS = 30
MAX_DAYS = 3660


def date_field(label: str) -> forms.DateField:
    return forms.DateField(
        label=label,
        required=False,
        widget=forms.DateInput({"type": "date"}),
        validators=[MinValueValidator(date(2000, 1, 1))],
    )


class PeriodForm(GameFilterForm):
    start = date_field("From")
    end = date_field("To")

    def clean(self) -> None:
        given = self.cleaned_data
        games = [given["game"]] if given.get("game") else self.game_limit
        last = given.get("end") or max(reports.today_of(games), given.get("start") or date.min)
        first = given.get("start") or last - timedelta(days=DEFAULT_DAYS - 1)
        if not 0 <= (last - first).days < MAX_DAYS:
            raise forms.ValidationError("“From” must be before “To”, by at most ten years.")
        self.period = Period(games, first, last)


def headline(games: reports.Games) -> dict[str, Any]:
    """The figures that the report and the admin home share."""
    statuses = reports.statuses_today(games)
    return {
        "statuses": statuses,
        "spent_today": sum(status.day.spent for status in statuses),
        "limit_today": sum(status.limit for status in statuses),
        "today": reports.usage_today(games),
        "projection": reports.month_projection(games),
        "warnings": [warning for each in statuses if (warning := alerts.warning_for(each))],
        "problems": provider.problems(),
        "ml_enabled": provider.is_configured(),
    }


@staff_page(
    "admin/budget/", name="budget", permission=PERMISSION, title="Budget", icon="monitoring"
)
def report(request: HttpRequest) -> HttpResponse:
    form = PeriodForm(request.GET, request=request)
    return render_page(
        request,
        "admin/budget.html",
        "Budget",
        form=form,
        show_url=reverse("budget"),
        export_url=reverse("budget-csv"),
        **headline(form.chosen_games()),
        **(_breakdown(form.period) if form.is_valid() else {}),
    )


@staff_page("admin/budget/export.csv", name="budget-csv", permission=PERMISSION)
def export(request: HttpRequest) -> HttpResponseBase:
    form = PeriodForm(request.GET, request=request)
    if not form.is_valid():
        return report(request)
    period = form.period
    name = f"agl-costs-{period.first}-to-{period.last}.csv"
    return csv_download(name, reports.CSV_HEADER, period.csv_rows())


def _breakdown(period: Period) -> dict[str, Any]:
    days = [f"{day.day} {day:%b}" for day in period.dates]
    by_day = {
        feature.label: [to_dollars(period.spent_by_day.get((d, feature), 0)) for d in period.dates]
        for feature in Feature
    }
    spent = {
        feature: sum(period.spent_by_day.get((day, feature), 0) for day in period.dates)
        for feature in Feature
    }
    by_feature = {"Spend": [to_dollars(amount) for amount in spent.values()]}
    models = period.dearest("model")
    by_model = {"Spend": [to_dollars(row["total"]) for row in models]}
    tally = period.tally
    credits_by_day = credits.spent_by_day(period.first, period.last, period.games)
    return {
        "period": period,
        "by_day": Chart("Spend by day", "bar", days, by_day, "$"),
        "by_feature": Chart("Spend by feature", "doughnut", list(by_day), by_feature, "$"),
        "by_model": Chart(
            "Spend by model", "doughnut", [m["model"] for m in models], by_model, "$"
        ),
        "by_method": Chart(
            "How requests were answered",
            "doughnut",
            ["Rule", "Cache", "ML"],
            {"Requests": [tally.rule, tally.cached, tally.ml]},
        ),
        "credits_spent": sum(credits_by_day.values()),
        "rei_cost": spent[Feature.REI],
        "by_credits": Chart(
            "REI credits spent by day",
            "bar",
            days,
            {"Credits": [credits_by_day.get(day, 0) for day in period.dates]},
        ),
        "by_rei_cost": Chart("REI model cost by day", "bar", days, {"REI": by_day["REI"]}, "$"),
        "features": [(each, n, spent[each]) for each, n in period.tally_by_feature().items()],
        "local_reasons": period.local_reasons(),
        "failures": period.latest_failures(),
        "subjects": period.dearest("game__name", "feature", "subject"),
        "players": period.dearest(
            "game__name", "player", "player__external_id", player__isnull=False
        ),
    }

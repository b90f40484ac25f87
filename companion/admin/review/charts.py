from django.http import HttpRequest, HttpResponse

from agl.core.admin.pages import staff_page
from agl.core.charts import Chart
from companion.admin.review.base import REASON_NAMES, REVIEW, Filters, render
from companion.services.review.figures import AGES, Share, figures


@staff_page("admin/review/charts/", name="review-charts", permission=REVIEW)
def charts(request: HttpRequest) -> HttpResponse:
    filters = Filters(request, without=("reason",))
    found = figures(filters.scope)
    days = [f"{day:%b} {day.day}" for day in found.days]

    def confirmed(title: str, shares: list[Share]) -> Chart:
        return Chart(title, "line", days, {"Confirmed": [it.percent for it in shares]}, "%", 100)

    ages = {REASON_NAMES[reason]: counts for reason, counts in found.ages.items()}
    return render(
        request,
        "charts",
        "Review charts",
        filters,
        figures=found,
        sample=sum(found.sample, Share()),
        flagged=sum(found.flagged, Share()),
        charts=[
            Chart("Items waiting at the end of each day", "bar", days, {"Items": found.sizes}),
            Chart("How long they have waited", "bar", list(AGES), ages),
            confirmed("Confirmed: random sample (unbiased)", found.sample),
            confirmed("Confirmed: flagged lines (chosen for looking wrong)", found.flagged),
        ],
    )

"""The queue and the verdicts, as lists."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from agl.core.admin.pages import staff_page
from companion.admin.review import actions, answers
from companion.admin.review.base import REASON_NAMES, REVIEW, Filters, render, whole_number
from companion.admin.review.card import reason_tags
from companion.admin.review.paging import RowPage
from companion.admin.review.review_session import ReviewSession
from companion.admin.transcript import ShownLine
from companion.domain.reading import Correction
from companion.domain.review import ReviewReason
from companion.services.review import queue, verdicts
from companion.services.review.verdicts import Refused, ShownItem


@staff_page("admin/review/queue/", name="review-queue", permission=REVIEW)
def queue_list(request: HttpRequest) -> HttpResponse:
    filters = Filters(request)
    if request.method == "POST":
        _act_on_selection(request)
        return filters.redirect("review-queue")
    page = RowPage.of(request, queue.waiting(filters.scope).select_related("game"))
    examples, tallies = queue.examples(page.rows), queue.tallies(page.rows)
    rows = [
        {
            "item": item,
            "seen": ShownItem(item.pk, item.revision, message.pk),
            "line": ShownLine.of(message),
            "read_as": answers.gist(Correction.confirming(message.current_reading).to_dict()),
            "count": tally.lines,
            "reasons": reason_tags(tally),
            "is_crisis": ReviewReason.CRISIS in tally.reasons,
        }
        for item in page.rows
        if (message := examples.get(item.pk)) and (tally := tallies.get(item.pk))
    ]
    return render(
        request,
        "queue",
        "Review queue",
        filters,
        page=page,
        rows=rows,
        waiting=queue.size_in_words(filters.scope),
        answers=answers.ANSWERS.values(),
        can_undo=ReviewSession(request).can_undo,
    )


def _act_on_selection(request: HttpRequest) -> None:
    try:
        if request.POST.get("action") == "undo":
            actions.undo_last(request)
        elif seen := actions.seen_in(request):
            actions.judge(request, seen)
        else:
            raise Refused("Select some lines first.")
    except Refused as refusal:
        messages.warning(request, str(refusal))


@staff_page("admin/review/verdicts/", name="review-verdicts", permission=REVIEW)
def verdict_list(request: HttpRequest) -> HttpResponse:
    filters = Filters(request)
    if request.method == "POST":
        actions.undo(request, [whole_number(request.POST.get("undo"))])
        return filters.redirect("review-verdicts")
    page = RowPage.of(request, verdicts.within(filters.scope).order_by("-pk"))
    rows = [
        {
            "verdict": verdict,
            "read_as": answers.gist(verdict.read_as),
            "corrected_to": answers.changes(verdict),
            "reasons": ", ".join(REASON_NAMES[reason] for reason in verdict.reasons),
        }
        for verdict in page.rows
    ]
    return render(request, "verdicts", "Verdicts", filters, page=page, rows=rows)

"""The queue as a list, the verdicts given, and their export."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase

from agl.core.admin.pages import staff_page
from agl.core.downloads import csv_download, jsonl_download
from companion.admin.review import actions, answers
from companion.admin.review.base import (
    REASON_NAMES,
    REVIEW,
    Filters,
    capped,
    render,
    whole_number,
)
from companion.admin.review.card import reason_tags
from companion.admin.review.sitting import Sitting
from companion.admin.transcript import ShownLine
from companion.domain.reading import Correction
from companion.domain.review import ReviewReason
from companion.models import Verdict
from companion.services.review import queue, verdicts
from companion.services.review.verdicts import Refused, Seen

PER_PAGE = 50
LABELS = [field.name for field in fields(Correction)]
COLUMNS = [
    *("id", "game", "character", "speaker", "language", "text", "line_key", "line_count"),
    *("reasons", "outcome", "reviewer", "created_at"),
]


@dataclass(frozen=True)
class Page:
    """Knows whether there is a next page without counting the rows."""

    rows: list[Any]
    number: int
    has_next: bool

    @classmethod
    def of(cls, request: HttpRequest, rows: QuerySet[Any]) -> "Page":
        number = max(1, whole_number(request.GET.get("page")))
        found = list(rows[(number - 1) * PER_PAGE : number * PER_PAGE + 1])
        return cls(found[:PER_PAGE], number, len(found) > PER_PAGE)


@staff_page("admin/review/queue/", name="review-queue", permission=REVIEW)
def queue_list(request: HttpRequest) -> HttpResponse:
    filters = Filters(request)
    if request.method == "POST":
        _act_on_selection(request)
        return filters.redirect("review-queue")
    page = Page.of(request, queue.waiting(filters.scope).select_related("game"))
    examples, tallies = queue.examples(page.rows), queue.tallies(page.rows)
    rows = [
        {
            "item": item,
            "seen": Seen(item.pk, item.revision, message.pk),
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
        waiting=capped(queue.size(filters.scope)),
        answers=answers.ANSWERS.values(),
        can_undo=Sitting(request).can_undo,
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
    page = Page.of(request, _verdicts(filters.scope).order_by("-pk"))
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


@staff_page("admin/review/verdicts.<str:kind>", name="review-export", permission=REVIEW)
def export(request: HttpRequest, kind: str) -> HttpResponseBase:
    filters = Filters(request)
    if filters.errors:  # or a mistyped game would export every game
        return render(request, "base", "Verdicts", filters)
    records = _records(_verdicts(filters.scope).filter(undone_at=None).order_by("pk"))
    if kind == "jsonl":
        return jsonl_download("verdicts.jsonl", records)
    if kind == "csv":
        header = [*COLUMNS, *LABELS, *(f"read_as_{label}" for label in LABELS)]
        return csv_download("verdicts.csv", header, map(_flat, records))
    raise Http404


def _verdicts(scope: queue.Scope) -> QuerySet[Verdict]:
    chosen: QuerySet[Verdict] = Verdict.objects.filter(scope.of_items("item__"))
    if scope.reason:
        chosen = chosen.filter(reasons__icontains=scope.reason)  # SQLite has no JSON "contains"
    return verdicts.with_text(chosen)


def _records(chosen: QuerySet[Verdict]) -> Iterator[dict[str, Any]]:
    for verdict in chosen.iterator():
        values = vars(verdict.item) | vars(verdict) | {"game": verdict.item.game.slug}
        yield {name: values[name] for name in (*COLUMNS, "labels", "read_as")}


def _flat(record: dict[str, Any]) -> list[Any]:
    record |= {
        "reasons": " ".join(record["reasons"]),
        "created_at": record["created_at"].isoformat(),
    }
    labels = [record[side].get(label) for side in ("labels", "read_as") for label in LABELS]
    return [*(record[name] for name in COLUMNS), *labels]

"""The verdicts that stand, as JSON Lines and CSV."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponseBase

from agl.core.admin.pages import staff_page
from agl.core.downloads import csv_download, jsonl_download
from companion.admin.review.base import REVIEW, Filters, render
from companion.models import Verdict
from companion.services.review import verdicts

LABELS = ["is_tsundere", "sentiment", "farewell_type", "is_abusive", "is_crisis"]
# Each column's side and label. New ones go last, so that no column moves.
LABEL_COLUMNS = {
    **{label: ("labels", label) for label in LABELS},
    **{f"read_as_{label}": ("read_as", label) for label in LABELS},
    "target": ("labels", "target"),
    "read_as_target": ("read_as", "target"),
}
COLUMNS = [
    *("id", "game", "character", "speaker", "language", "text", "line_key", "line_count"),
    *("reasons", "outcome", "reviewer", "created_at"),
]


@staff_page("admin/review/verdicts.<str:kind>", name="review-export", permission=REVIEW)
def export(request: HttpRequest, kind: str) -> HttpResponseBase:
    filters = Filters(request)
    if filters.errors:  # or a mistyped game would export every game
        return render(request, "base", "Verdicts", filters)
    records = _records(verdicts.within(filters.scope).filter(undone_at=None).order_by("pk"))
    if kind == "jsonl":
        return jsonl_download("verdicts.jsonl", records)
    if kind == "csv":
        header = [*COLUMNS, *LABEL_COLUMNS, "covers_one_message"]
        return csv_download("verdicts.csv", header, map(_flat, records))
    raise Http404


def _records(chosen: QuerySet[Verdict]) -> Iterator[dict[str, Any]]:
    for verdict in chosen.iterator():
        values = vars(verdict.item) | vars(verdict) | {"game": verdict.item.game.slug}
        yield {name: values[name] for name in (*COLUMNS, "labels", "read_as", "covers_one_message")}


def _flat(record: dict[str, Any]) -> list[Any]:
    record |= {
        "reasons": " ".join(record["reasons"]),
        "created_at": record["created_at"].isoformat(),
    }
    labels = [record[side].get(label) for side, label in LABEL_COLUMNS.values()]
    return [*(record[name] for name in COLUMNS), *labels, record["covers_one_message"]]

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

from companion.admin.review.base import whole_number

PER_PAGE = 50


@dataclass(frozen=True)
class RowPage:
    """Knows whether there is a next page without counting the rows."""

    rows: list[Any]
    number: int
    has_next: bool

    @classmethod
    def of(cls, request: HttpRequest, rows: QuerySet[Any]) -> "RowPage":
        number = max(1, whole_number(request.GET.get("page")))
        found = list(rows[(number - 1) * PER_PAGE : number * PER_PAGE + 1])
        return cls(found[:PER_PAGE], number, len(found) > PER_PAGE)

"""Newest-first pages of rows with time-ordered ids."""

from typing import TypeVar
from uuid import UUID

from django.db.models import Model, QuerySet
from pydantic import Field
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from agl.core.api.schemas import RequestSchema

M = TypeVar("M", bound=Model)


class PageQuery(RequestSchema):
    cursor: UUID | None = Field(None, description="Taken from the previous page's `next`.")
    limit: int = Field(50, ge=1, le=200)


def page(request: Request, rows: QuerySet[M], query: PageQuery) -> tuple[list[M], str | None]:
    """One page, and the address of the next."""
    if query.cursor:
        rows = rows.filter(pk__lt=query.cursor)
    found = list(rows.order_by("-pk")[: query.limit + 1])
    if len(found) <= query.limit:
        return found, None
    found.pop()
    return found, replace_query_param(request.build_absolute_uri(), "cursor", str(found[-1].pk))

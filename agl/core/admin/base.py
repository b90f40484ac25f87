"""What every app's admin is made of."""

import json
from typing import Any

from django.contrib import admin
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.utils.functional import cached_property
from django.utils.html import format_html
from django.utils.safestring import SafeString
from unfold.admin import ModelAdmin

from agl.core.admin.access import MissingPermission, editable, game_limit, visible
from agl.core.admin.pickers import picker_label
from agl.core.models import Game
from agl.core.relations import path_to

MAX_COUNTED_ROWS = 10_000


class CappedPaginator(Paginator[Any]):
    """Stops counting early, since counting a million rows takes longer than showing a page."""

    @cached_property
    def count(self) -> int:
        rows: Any = self.object_list
        return int(rows.order_by().values("pk")[:MAX_COUNTED_ROWS].count())


class BaseAdmin(ModelAdmin):  # type: ignore[misc]
    """Keeps staff who are limited to some games within them."""

    #: A Material Symbols name, for the sidebar.
    icon = "table_rows"
    compressed_fields = True

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        rows: QuerySet[Any] = super().get_queryset(request)
        return visible(request, rows)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self._is_within_limit(request) and super().has_view_permission(request, obj)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return self._is_within_limit(request) and super().has_add_permission(request)

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self._is_within_limit(request, obj) and super().has_change_permission(request, obj)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self._is_within_limit(request, obj) and super().has_delete_permission(request, obj)

    def _is_within_limit(self, request: HttpRequest, row: Any = None) -> bool:
        """A table of no game, such as the users', is closed, and a shared row is read-only."""
        if game_limit(request) is None:
            return True
        if row is None:
            return path_to(self.model, Game) is not None
        rows: QuerySet[Any] = self.model._base_manager.filter(pk=row.pk)
        return editable(request, rows).exists()

    def response_action(self, request: HttpRequest, queryset: QuerySet[Any]) -> Any:
        return super().response_action(request, editable(request, queryset))

    def visible_object(self, request: HttpRequest, object_id: object) -> Any:
        """For an admin's own views: the row, if this user may see it."""
        if not self.has_view_or_change_permission(request):
            raise MissingPermission(f"{self.opts.app_label}.view_{self.opts.model_name}")
        if (found := self.get_object(request, str(object_id))) is None:
            raise Http404
        return found

    def formfield_for_foreignkey(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        field = super().formfield_for_foreignkey(db_field, request, **kwargs)
        field.label_from_instance = picker_label
        field.queryset = visible(request, field.queryset)
        if db_field.related_model is Game and game_limit(request):
            field.required = True  # a row with no game is every game's
        return field


class LargeTableAdmin(BaseAdmin):
    """For tables that grow with traffic: no full counts, and sorted by the key alone."""

    paginator = CappedPaginator
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    list_per_page = 50
    ordering = ["-pk"]
    sortable_by: list[str] = []

    def get_search_results(self, request: HttpRequest, rows: QuerySet[Any], term: str) -> Any:
        """These tables are searched by id, which Django would split at spaces and unquote."""
        escaped = term.strip().replace("\\", "\\\\").replace('"', '\\"')
        return super().get_search_results(request, rows, escaped and f'"{escaped}"')


class ReadOnlyAdmin(LargeTableAdmin):
    """For ledgers and logs, which nobody edits, superusers included."""

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False


def pretty_json(value: Any) -> SafeString:
    text = json.dumps(value, ensure_ascii=False, indent=2, default=str)
    return format_html('<div class="agl-code">{}</div>', text)

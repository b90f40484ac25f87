"""Choosing a related row, in a form or a list's filter."""

from typing import Any

from django.contrib import admin
from django.contrib.admin.views.autocomplete import AutocompleteJsonView
from django.db.models import Model
from django.http import HttpRequest

from agl.core.admin.access import visible


def picker_label(row: Model) -> str:
    """Most names are unique only within a game."""
    game = getattr(row, "game", None)
    return f"{row} ({game.slug})" if game else str(row)


class PickerView(AutocompleteJsonView):
    def serialize_result(self, obj: Model, to_field_name: str) -> dict[str, Any]:
        return super().serialize_result(obj, to_field_name) | {"text": picker_label(obj)}


class VisibleRowsFilter(admin.RelatedFieldListFilter):
    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[Any]:
        rows = visible(request, field.related_model._default_manager.all())
        return [(row.pk, picker_label(row)) for row in rows]


admin.FieldListFilter.register(
    lambda field: bool(field.remote_field), VisibleRowsFilter, take_priority=True
)

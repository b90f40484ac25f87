"""Labels for choosing a row whose name is unique only within its game."""

from typing import Any

from django.contrib.admin.views.autocomplete import AutocompleteJsonView
from django.db.models import Model


def picker_label(row: Model) -> str:
    game = getattr(row, "game", None)
    return f"{row} ({game.slug})" if game else str(row)


class PickerView(AutocompleteJsonView):
    def serialize_result(self, obj: Model, to_field_name: str) -> dict[str, Any]:
        return super().serialize_result(obj, to_field_name) | {"text": picker_label(obj)}

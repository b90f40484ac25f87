import json
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import models
from django.db.models import QuerySet
from django.http import HttpRequest

from agl.core.admin.base import BaseAdmin
from agl.core.storable import Unstorable, check_storable
from companion.domain.persona import PROFILE_FIELDS
from companion.models import Character, CrisisContacts
from companion.services import characters

MAX_ROWS = 24


class JsonEditor(forms.Textarea):
    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        rows = min(MAX_ROWS, str(value).count("\n") + 2)
        look = {"rows": rows, "class": "companion-json agl-code", "spellcheck": "false"}
        return super().get_context(name, value, (attrs or {}) | look)

    class Media:
        css = {"all": ["companion/admin.css"]}


class ReadableJsonField(forms.JSONField):
    """Indented, and with an error that says where the JSON breaks."""

    def prepare_value(self, value: Any) -> Any:
        if isinstance(value, dict | list):
            return json.dumps(value, ensure_ascii=False, indent=2)
        return super().prepare_value(value)

    def to_python(self, value: Any) -> Any:
        if value in self.empty_values:
            return self.initial()
        try:
            parsed = json.loads(value)
            check_storable(parsed)
        except (json.JSONDecodeError, Unstorable, RecursionError) as error:
            raise forms.ValidationError(f"This is not usable JSON: {error}") from None
        return self.initial() if parsed is None else parsed


@admin.register(Character)
class CharacterAdmin(BaseAdmin):
    icon = "face_3"
    list_display = ["name", "slug", "used_by", "updated_at"]
    list_filter = ["game"]
    list_select_related = ["game"]
    search_fields = ["name", "slug"]
    save_as = True
    formfield_overrides = {
        models.JSONField: {"form_class": ReadableJsonField, "widget": JsonEditor}
    }
    fieldsets = [
        (None, {"fields": ["name", "slug", "game", "nicknames", "persona", "stage_prompts"]}),
        ("Profile: how her lines are read", {"fields": PROFILE_FIELDS}),
        ("Replies without a model", {"fields": ["topics", "templates"]}),
    ]
    actions = ["restore"]

    @admin.display(description="game")
    def used_by(self, character: Character) -> str:
        return str(character.game or "Every game")

    @admin.action(description="Restore Mari as shipped", permissions=["change"])
    def restore(self, request: HttpRequest, selected: QuerySet[Character]) -> None:
        count = characters.restore_default(selected)
        messages.info(request, f"Restored {count} character(s) with the slug “mari”.")


@admin.register(CrisisContacts)
class CrisisContactsAdmin(BaseAdmin):
    icon = "support"
    list_display = ["game", "language", "text"]
    list_filter = ["game"]
    list_select_related = ["game"]

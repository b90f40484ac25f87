from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from agl.core.admin.base import BaseAdmin
from agl.core.admin.pages import render_page, staff_page
from emotion import defaults
from emotion.models import EventRule, GameEmotion, GameMultiplier, GameProfile


class GameRowAdmin(BaseAdmin):
    list_filter = ["game"]
    list_select_related = ["game"]
    list_before_template = change_form_before_template = "emotion/overrides_note.html"


@admin.register(EventRule)
class EventRuleAdmin(GameRowAdmin):
    icon = "rule"
    list_display = ["event_type", "condition", "emotion", "intensity", "priority", "game"]
    search_fields = ["event_type", "emotion"]


@admin.register(GameMultiplier)
class MultiplierAdmin(GameRowAdmin):
    icon = "tune"
    list_display = ["name", "factor", "condition", "emotions", "game"]


@admin.register(GameProfile)
class ProfileAdmin(GameRowAdmin):
    icon = "theater_comedy"
    list_display = ["name", "kind", "positive", "negative", "fade", "game"]


@admin.register(GameEmotion)
class EmotionAdmin(GameRowAdmin):
    icon = "mood"
    list_display = ["name", "action", "valence", "arousal", "game"]

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["game", "name"] if obj else []  # rules refer to it by name

    def get_deleted_objects(self, emotions: Any, request: HttpRequest) -> Any:
        deleted, counts, permissions, protected = super().get_deleted_objects(emotions, request)
        for emotion in emotions:
            if emotion.name not in defaults.rulebook().emotions:
                users = EventRule.objects.filter(game=emotion.game, emotion=emotion.name)
                protected += [f"Event rule: {rule}" for rule in users]
        return deleted, counts, permissions, protected


@staff_page("admin/emotion/shipped/", name="shipped-rules", permission="emotion.view_eventrule")
def shipped_rules(request: HttpRequest) -> HttpResponse:
    return render_page(
        request,
        "emotion/shipped.html",
        "Shipped rules",
        table=defaults.table("rules"),
        book=defaults.rulebook(),
    )

from django.contrib import admin

from agl.core.admin.base import ReadOnlyAdmin
from agl.core.models import PrivacyRequest


@admin.register(PrivacyRequest)
class PrivacyRequestAdmin(ReadOnlyAdmin):
    icon = "shield_person"
    list_display = ["created_at", "game", "action", "player_pk", "asked_by", "is_finished"]
    list_filter = ["game", "action"]
    list_select_related = ["game"]
    fields = list_display

    @admin.display(boolean=True, description="finished")
    def is_finished(self, request: PrivacyRequest) -> bool:
        return request.resume_at is None

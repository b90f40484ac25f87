from django.contrib import admin

from agl.core.admin.base import ReadOnlyAdmin
from agl.core.models import Player


@admin.register(Player)
class PlayerAdmin(ReadOnlyAdmin):
    icon = "person"
    list_display = ["external_id", "game", "created_at"]
    list_filter = ["game"]
    list_select_related = ["game"]
    search_fields = ["external_id__startswith"]
    search_help_text = "Player id"

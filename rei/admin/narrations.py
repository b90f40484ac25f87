from django.contrib import admin
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from agl.core.admin.base import ReadOnlyAdmin, pretty_json
from rei.models import Narration


@admin.register(Narration)
class NarrationAdmin(ReadOnlyAdmin):
    icon = "record_voice_over"
    list_display = ["created_at", "game", "player", "kind", "step", "view", "tier", "key_line"]
    list_display_links = ["key_line"]
    list_filter = ["game", "kind", "view", "locale", "tier"]
    list_select_related = ["game", "player"]
    search_fields = ["player__external_id__exact", "live_hand_id__exact"]
    search_help_text = "Player id or live hand id"
    fieldsets = [
        ("What REI said", {"fields": ["status_tag", "key_line", "detail_lines", "tier"]}),
        ("To whom", {"fields": ["game", "player", "locale", "created_at"]}),
        ("About", {"fields": ["kind", "view", "moment", "hand", "step", "live_hand_id", "basis"]}),
    ]

    @admin.display(description="Details")
    def detail_lines(self, narration: Narration) -> SafeString:
        return format_html_join("", "<p>{}</p>", ([line] for line in narration.details))

    @admin.display(description="Facts")
    def basis(self, narration: Narration) -> SafeString:
        return pretty_json(narration.facts)

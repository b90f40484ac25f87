from typing import Any

from django.contrib import admin
from django.db.models import Count
from django.http import HttpRequest
from django.utils.safestring import SafeString

from agl.core.admin.base import LargeTableAdmin, ReadOnlyAdmin, pretty_json
from rei.models import Preferences, RejectedReply


@admin.register(RejectedReply)
class RejectedReplyAdmin(ReadOnlyAdmin):
    icon = "gpp_maybe"
    list_display = ["created_at", "game", "item", "reason", "words", "key_line"]
    list_filter = ["game", "reason", "item", "created_at"]
    list_select_related = ["game"]
    list_before_template = "rei/rejection_counts.html"
    fields = ["reason", "words", "whole_reply", "item", "game", "player", "created_at"]

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        response = super().changelist_view(request, *args, **kwargs)
        if listing := getattr(response, "context_data", {}).get("cl"):
            counts = listing.queryset.values_list("reason").annotate(count=Count("pk"))
            response.context_data["counts"] = [
                {
                    "name": RejectedReply(reason=reason).get_reason_display(),
                    "count": count,
                    "url": listing.get_query_string({"reason__exact": reason}),
                }
                for reason, count in counts.order_by("-count", "reason")
            ]
        return response

    @admin.display(description="Key line")
    def key_line(self, rejection: RejectedReply) -> str:
        reply = rejection.reply
        return str(reply.get("keyLine", ""))[:120] if isinstance(reply, dict) else ""

    @admin.display(description="Reply")
    def whole_reply(self, rejection: RejectedReply) -> SafeString:
        return pretty_json(rejection.reply)


@admin.register(Preferences)
class PreferencesAdmin(LargeTableAdmin):
    icon = "tune"
    list_display = ["player", "player__game", "level", "style", "language", "goals"]
    list_filter = ["player__game", "level", "style"]
    list_select_related = ["player__game"]
    search_fields = ["player__external_id__exact"]
    search_help_text = "Player id"
    readonly_fields = ["player"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

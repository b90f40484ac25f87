from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join
from django.utils.text import Truncator

from agl.core.admin.base import ReadOnlyAdmin, pretty_json
from companion.admin.conversations import transcript_link
from companion.admin.transcript import ShownLine
from companion.models import Message


class FlagFilter(admin.SimpleListFilter):
    title = parameter_name = "flag"

    def lookups(self, request: HttpRequest, model_admin: object) -> list[tuple[str, str]]:
        return [("crisis", "Crisis"), ("reported", "Reported as misread")]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Message]) -> QuerySet[Message]:
        if self.value() == "crisis":
            return queryset.filter(is_crisis=True)
        return queryset.filter(reported_at__isnull=False) if self.value() else queryset


@admin.register(Message)
class MessageAdmin(ReadOnlyAdmin):
    icon = "chat"
    list_display = ["created_at", "in_conversation", "speaker", "excerpt", "read_as", "delta"]
    list_filter = ["game", FlagFilter, "speaker", "source"]
    list_select_related = ["conversation__player"]
    search_fields = ["player__external_id__startswith"]
    search_help_text = "Player id"
    fields = [
        *("created_at", "game", "in_conversation", "external_id", "speaker", "source", "text"),
        *("read_as", "intent", "delta", "level", "report_comment", "refinement", "fallback_reason"),
        *("late_reply", "labels_from_the_model", "local_reading"),
    ]

    @admin.display(description="conversation")
    def in_conversation(self, message: Message) -> str:
        return transcript_link(message.conversation, message.position)

    @admin.display(description="text")
    def excerpt(self, message: Message) -> str:
        return Truncator(message.text).chars(80)

    def read_as(self, message: Message) -> str:
        tags = ((tag.tone, tag.text) for tag in ShownLine.of(message).tags)
        return format_html_join(" ", '<span class="agl-tag agl-{}">{}</span>', tags)

    def labels_from_the_model(self, message: Message) -> str:
        return pretty_json(message.model_labels) if message.model_labels else "-"

    def local_reading(self, message: Message) -> str:
        return pretty_json(message.reading)

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.text import Truncator

from agl.core.admin.access import visible
from agl.core.admin.base import LargeTableAdmin
from companion.admin.conversations import transcript_link
from companion.models import Memory
from companion.services.memory import forget


@admin.register(Memory)
class MemoryAdmin(LargeTableAdmin):
    icon = "psychology"
    list_display = ["created_at", "in_conversation", "kind", "excerpt"]
    list_filter = ["conversation__game", "kind"]
    search_fields = ["conversation__player__external_id__startswith"]
    search_help_text = "Player id"
    fields = ["created_at", "in_conversation", "kind", "text", "subject", "attribute", "value"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Memory]:
        memories = visible(request, Memory.objects.current().without_keys())
        return memories.select_related("conversation__player", "message").order_by("-pk")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def delete_model(self, request: HttpRequest, obj: Memory) -> None:
        forget(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Memory]) -> None:
        for memory in queryset:
            forget(memory)

    @admin.display(description="conversation")
    def in_conversation(self, memory: Memory) -> str:
        conversation = memory.conversation
        position = memory.message.position if memory.message else conversation.line_count
        return transcript_link(conversation, position)

    @admin.display(description="text")
    def excerpt(self, memory: Memory) -> str:
        return Truncator(memory.text).chars(100)

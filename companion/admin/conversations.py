from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse
from django.utils.html import format_html
from unfold.widgets import UnfoldAdminIntegerFieldWidget, UnfoldAdminTextInputWidget

from agl.core.admin.access import require_any
from agl.core.admin.base import ReadOnlyAdmin
from agl.core.admin.pages import render_page
from agl.core.charts import Chart
from companion.admin.transcript import ShownLine
from companion.domain.affection import HIGHEST
from companion.models import AffectionEntry, Conversation, SentimentLoop
from companion.services.adjustments import Adjustment, adjust

LINES_A_PAGE = 100
CHART_POINTS = 200
LOOPS_SHOWN = 20
ADJUSTMENTS_SHOWN = 10
ADJUST = "companion.add_affectionentry"


class AffectionForm(forms.Form):
    delta = forms.IntegerField(
        label="Add or take",
        min_value=-HIGHEST,
        max_value=HIGHEST,
        widget=UnfoldAdminIntegerFieldWidget,
    )
    reason = forms.CharField(max_length=200, widget=UnfoldAdminTextInputWidget)

    def clean_delta(self) -> int:
        if not self.cleaned_data["delta"]:
            raise forms.ValidationError("An adjustment of zero changes nothing.")
        return int(self.cleaned_data["delta"])

    def apply(self, conversation: Conversation, author: str) -> AffectionEntry:
        given = self.cleaned_data
        change = Adjustment(given["reason"], delta=given["delta"], author=author)
        player = conversation.player.external_id
        return adjust(conversation.game, player, conversation.character, change)


@admin.register(Conversation)
class ConversationAdmin(ReadOnlyAdmin):
    icon = "forum"
    list_display = ["player", "character", "game", "level", "stage", "line_count", "last_spoke_at"]
    list_filter = ["game"]
    search_fields = ["player__external_id__startswith"]
    search_help_text = "Player id"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Conversation]:
        rows: QuerySet[Conversation] = super().get_queryset(request)
        return rows.select_related("game", "player").order_by("-pk")

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        conversation = self.get_object(request, object_id)
        if conversation is None:
            raise Http404("There is no such conversation.")
        form = AffectionForm(request.POST if request.method == "POST" else None)
        if form.is_bound:
            require_any(request, ADJUST)
        if form.is_valid():
            entry = form.apply(conversation, request.user.get_username())
            messages.success(request, f"Affection {entry.delta:+}, to {entry.level}.")
            return HttpResponseRedirect(request.get_full_path())
        return render_page(
            request,
            "companion/conversation.html",
            str(conversation),
            form=form if request.user.has_perm(ADJUST) else None,
            adjustments=conversation.entries.exclude(note="").order_by("-pk")[:ADJUSTMENTS_SHOWN],
            opts=self.opts,
            original=conversation,
            conversation=conversation,
            chart=affection_chart(conversation),
            loops=conversation.loops.order_by("-pk")[:LOOPS_SHOWN],
            **_transcript(conversation, request.GET.get("until", "")),
        )


@admin.register(SentimentLoop)
class SentimentLoopAdmin(ReadOnlyAdmin):
    icon = "sync_problem"
    list_display = [
        *("created_at", "in_conversation", "met", "severity", "intervention", "outcome"),
        *("cost", "recovered"),
    ]
    list_filter = ["conversation__game", "intervention", "outcome"]
    list_select_related = ["conversation__player"]
    fields = list_display

    @admin.display(description="conversation")
    def in_conversation(self, loop: SentimentLoop) -> str:
        return transcript_link(loop.conversation, loop.last_position)

    @admin.display(description="criteria")
    def met(self, loop: SentimentLoop) -> str:
        return loop.criteria_text


@admin.register(AffectionEntry)
class AffectionEntryAdmin(ReadOnlyAdmin):
    icon = "favorite"
    list_display = ["created_at", "conversation", "delta", "level", "reason", "note", "author"]
    list_filter = ["conversation__game", "reason"]
    list_select_related = ["conversation__player"]
    search_fields = ["conversation__player__external_id__startswith"]
    search_help_text = "Player id"


def affection_chart(conversation: Conversation) -> Chart:
    entries = list(conversation.entries.order_by("-pk")[:CHART_POINTS])[::-1]
    zone = conversation.game.zone
    labels = [f"{entry.created_at.astimezone(zone):%m-%d %H:%M}" for entry in entries]
    levels = [entry.level for entry in entries]
    if entries:
        labels, levels = ["before", *labels], [entries[0].level - entries[0].delta, *levels]
    return Chart("Affection", "line", labels, {"Level": levels}, maximum=HIGHEST)


def transcript_link(conversation: Conversation, position: int) -> str:
    page = reverse("admin:companion_conversation_change", args=[conversation.pk])
    address = f"{page}?until={position + LINES_A_PAGE // 5}#line-{position}"
    return format_html('<a class="agl-link" href="{}">{}</a>', address, conversation)


def _transcript(conversation: Conversation, until: str) -> dict[str, Any]:
    count = conversation.line_count
    last = min(int(until[:12]), count) if until.isdecimal() else count
    before = max(0, last - LINES_A_PAGE)
    rows = conversation.messages.filter(position__gt=before, position__lte=last)
    return {
        "lines": [ShownLine.of(message) for message in rows.order_by("position")],
        "earlier": before,
        "later": last + LINES_A_PAGE if last < count else 0,
    }

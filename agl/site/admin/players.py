"""One page for a player, across the three apps."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet, Sum
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from agl.core import players
from agl.core.admin.base import ReadOnlyAdmin
from agl.core.admin.pages import render_page, staff_page
from agl.core.charts import Chart
from agl.core.downloads import json_download
from agl.core.erasure import erase_player
from agl.core.exports import export_player
from agl.core.models import Player
from agl.llm.models import CostEntry
from companion.models import Conversation
from emotion.models import Event, PlayerState
from emotion.services import feelings
from emotion.services.rulebooks import rulebook_of
from rei.models import Hand
from rei.services import accounts

ROWS_SHOWN = 8
EVENTS_CHARTED = 60
ROUTE = "admin/core/player/<int:pk>"


class ProfilesForm(forms.Form):
    personality = forms.ChoiceField(required=False)
    region = forms.ChoiceField(required=False)

    def __init__(self, player: Player, data: Any = None) -> None:
        state = PlayerState.objects.filter(player=player).first() or PlayerState()
        super().__init__(data, initial={"personality": state.personality, "region": state.region})
        book = rulebook_of(player.game)
        for name, known in [("personality", book.personalities), ("region", book.regions)]:
            field: Any = self.fields[name]
            field.choices = [("", "None"), *((profile, profile) for profile in known)]


@admin.register(Player)
class PlayerAdmin(ReadOnlyAdmin):
    icon = "person"
    list_display = ["external_id", "game", "created_at"]
    list_filter = ["game"]
    list_select_related = ["game"]
    search_fields = ["external_id__startswith"]
    search_help_text = "Player id"

    def get_queryset(self, request: HttpRequest) -> QuerySet[Player]:
        rows: QuerySet[Player] = super().get_queryset(request)
        return rows.exclude(pk__in=players.being_erased())

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> Any:
        if not self.has_view_permission(request):
            raise PermissionDenied
        player = self.get_object(request, object_id)
        if player is None:
            return super().change_view(request, object_id)  # says that there is no such player
        return render_page(request, "admin/player.html", f"Player {player}", **_overview(player))


@staff_page(f"{ROUTE}/profiles/", name="player-profiles", permission="core.change_player")
@require_POST
def assign_profiles(request: HttpRequest, pk: int) -> HttpResponse:
    player = get_object_or_404(_players(request), pk=pk)
    form = ProfilesForm(player, request.POST)
    if form.is_valid():
        feelings.assign_profiles(player.game, player.external_id, **form.cleaned_data)
        messages.success(request, "The profiles apply from the player's next event.")
    else:
        messages.error(request, "That profile no longer exists.")
    return redirect("admin:core_player_change", pk)


@staff_page(f"{ROUTE}/export.json", name="player-export", permission="core.change_player")
def export(request: HttpRequest, pk: int) -> HttpResponseBase:
    chunks = export_player(get_object_or_404(_players(request), pk=pk), request.user.get_username())
    return json_download(f"player-{pk}.json", chunks)


@staff_page(f"{ROUTE}/erase/", name="player-erase", permission="core.delete_player")
def erase(request: HttpRequest, pk: int) -> HttpResponse:
    player = _players(request).filter(pk=pk).first()
    if player is None:
        messages.info(request, "That player has already been erased.")
        return redirect("admin:core_player_changelist")
    if request.method != "POST":
        return render_page(request, "admin/player_erase.html", "Erase a player", player=player)
    erase_player(player.game, player.external_id, request.user.get_username())
    messages.success(request, "The player has been erased.")
    return redirect("admin:core_player_changelist")


def _players(request: HttpRequest) -> QuerySet[Player]:
    return admin.site.get_model_admin(Player).get_queryset(request)


def _overview(player: Player) -> dict[str, Any]:
    events = list(Event.objects.filter(player=player).order_by("-pk")[:EVENTS_CHARTED])
    moods = [(event.occurred_at, event.mood) for event in reversed(events) if event.mood]
    costs = CostEntry.objects.filter(player=player).values("feature").order_by("feature")
    spent = list(costs.annotate(total=Sum("cost")))
    return {
        "player": player,
        "feelings": feelings.feelings_of(player.game, player),
        "profiles": ProfilesForm(player),
        "events": events[:ROWS_SHOWN],
        "mood_curve": Chart(
            "Mood after each of the latest events",
            "line",
            [f"{at:%H:%M}" for at, _ in moods],
            {axis.title(): [mood[axis] for _, mood in moods] for axis in ("valence", "arousal")},
            maximum=1,
        ),
        "conversations": Conversation.objects.filter(player=player).order_by("-last_spoke_at"),
        "hands": Hand.objects.filter(player=player).defer("spec").order_by("-pk")[:ROWS_SHOWN],
        "account": accounts.standing(player.game, player.external_id),
        "costs": spent,
        "total_cost": sum(int(row["total"]) for row in spent),
    }

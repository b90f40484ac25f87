from typing import Any

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from unfold.contrib.filters.admin import DropdownFilter, RangeDateTimeFilter

from agl.core.admin.base import ReadOnlyAdmin, pretty_json
from agl.core.models import Player
from agl.core.money import format_dollars
from emotion import defaults
from emotion.models import Event, EventRule, GameEmotion

MAX_PLAYERS_MATCHED = 100


class ListedValueFilter(DropdownFilter):  # type: ignore[misc]
    """Its choices come from the rules, since finding those in use would scan every event."""

    def names(self) -> list[str]:
        raise NotImplementedError

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(name, name) for name in sorted(set(self.names()))]

    def queryset(self, request: HttpRequest, events: QuerySet[Event]) -> QuerySet[Event]:
        return events.filter(**{self.parameter_name: self.value()}) if self.value() else events


class TypeFilter(ListedValueFilter):
    title = parameter_name = "type"

    def names(self) -> list[str]:
        own = EventRule.objects.values_list("event_type", flat=True)
        return [*defaults.rulebook().event_types, *own]


class EmotionFilter(ListedValueFilter):
    title = parameter_name = "emotion"

    def names(self) -> list[str]:
        return [*defaults.rulebook().emotions, *GameEmotion.objects.values_list("name", flat=True)]


@admin.register(Event)
class EventAdmin(ReadOnlyAdmin):
    icon = "bolt"
    list_display = [
        "created_at",
        "game",
        "player",
        "type",
        "emotion",
        "intensity",
        "confidence",
        "method",
    ]
    list_filter = [
        "game",
        TypeFilter,
        EmotionFilter,
        "method",
        "has_rule",
        "created_at",
        ("occurred_at", RangeDateTimeFilter),
    ]
    list_filter_submit = True
    search_fields = ["type"]
    search_help_text = "Player id, event id, type or emotion"
    fieldsets = [
        (
            "Event",
            {"fields": ["game", "player", "event_id", "type", "sent", "text", "occurred_at"]},
        ),
        (
            "Answer",
            {
                "fields": [
                    *["emotion", "intensity", "action", "confidence", "reasoning", "method"],
                    *["price", "latency_ms", "warnings_given", "mood_after", "created_at"],
                ]
            },
        ),
        ("Model", {"fields": ["refinement", "fallback_reason", "rules_said"]}),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Event]:
        return Event.objects.prefetch_related("game", "player")

    def get_list_select_related(self, request: HttpRequest) -> list[str]:
        return []  # joined, Postgres sorts every match instead of walking the key

    def get_search_results(
        self, request: HttpRequest, events: QuerySet[Event], term: str
    ) -> tuple[QuerySet[Event], bool]:
        if not (term := term.strip()):
            return events, False
        # Looked up first and alone, so that a player's events come from their index.
        if players := list(Player.objects.filter(external_id=term)[:MAX_PLAYERS_MATCHED]):
            return events.filter(player__in=players), False
        word = term.lower()
        return events.filter(Q(type__contains=word) | Q(emotion=word) | Q(event_id=term)), False

    def sent(self, event: Event) -> str:
        return pretty_json({"data": event.data, "context": event.context})

    @admin.display(description="cost")
    def price(self, event: Event) -> str:
        return format_dollars(event.cost)

    @admin.display(description="warnings")
    def warnings_given(self, event: Event) -> str:
        return " ".join(event.warnings) or "-"

    def mood_after(self, event: Event) -> str:
        return f"{event.mood['emotion']} {event.mood['intensity']}" if event.mood else "-"

    def rules_said(self, event: Event) -> str:
        return pretty_json(event.rule_answer) if event.rule_answer else "-"

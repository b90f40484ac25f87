from typing import Any, cast

from django.contrib import admin
from django.db.models import Expression, F, Q, QuerySet, Value
from django.db.models.functions import Replace
from django.db.models.lookups import Contains, Exact
from django.http import HttpRequest
from unfold.contrib.filters.admin import DropdownFilter, RangeDateTimeFilter

from agl.core.admin.access import visible
from agl.core.admin.base import ReadOnlyAdmin, pretty_json
from agl.core.models import Player
from agl.core.money import format_dollars
from agl.core.names import SEPARATORS, normalize_key
from emotion import defaults
from emotion.domain.rulebook import WILDCARD
from emotion.models import Event, EventRule, GameEmotion

MAX_PLAYERS_MATCHED = 100
EVENTS_LISTED = 10_000


def normalized_type() -> Expression:
    """`normalize_key`, in SQL. Types are stored in lower case."""
    expression: Any = F("type")
    for separator in map(chr, SEPARATORS):
        expression = Replace(expression, Value(separator))
    return cast(Expression, expression)


class TypeFilter(DropdownFilter):  # type: ignore[misc]
    """Lists the rules' types and the latest events', since finding all would scan every event."""

    title = parameter_name = "type"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        own = visible(request, EventRule.objects.exclude(event_type__contains=WILDCARD))
        latest = visible(request, Event.objects.order_by("-pk")).values_list("type", flat=True)
        names = [
            *sorted({*latest[:EVENTS_LISTED], *latest.filter(has_rule=False)[:EVENTS_LISTED]}),
            *defaults.rulebook().event_types,
            *own.values_list("event_type", flat=True),
            *filter(None, [self.value()]),
        ]
        spellings = {normalize_key(name): name for name in names}  # the last of each stands
        return [(name, name) for name in sorted(spellings.values())]

    def queryset(self, request: HttpRequest, events: QuerySet[Event]) -> QuerySet[Event]:
        if not self.value():
            return events
        return events.filter(Exact(normalized_type(), normalize_key(self.value())))


class EmotionFilter(DropdownFilter):  # type: ignore[misc]
    title = parameter_name = "emotion"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        own = visible(request, GameEmotion.objects.all()).values_list("name", flat=True)
        return [(name, name) for name in sorted({*defaults.rulebook().emotions, *own})]

    def queryset(self, request: HttpRequest, events: QuerySet[Event]) -> QuerySet[Event]:
        return events.filter(emotion=self.value()) if self.value() else events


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
        rows: QuerySet[Event] = super().get_queryset(request)
        return rows.prefetch_related("game", "player")

    def get_list_select_related(self, request: HttpRequest) -> list[str]:
        return []  # joined, Postgres sorts every match instead of walking the key

    def get_search_results(
        self, request: HttpRequest, events: QuerySet[Event], term: str
    ) -> tuple[QuerySet[Event], bool]:
        if not (term := term.strip()):
            return events, False
        # Looked up first and alone, so that a player's events come from their index.
        named = visible(request, Player.objects.filter(external_id=term))
        if players := list(named[:MAX_PLAYERS_MATCHED]):
            return events.filter(player__in=players), False
        in_type = Q(Contains(normalized_type(), normalize_key(term) or term))
        return events.filter(in_type | Q(emotion=term.lower()) | Q(event_id=term)), False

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

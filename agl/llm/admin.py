from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest

from agl.core.admin.base import BaseAdmin, ReadOnlyAdmin
from agl.core.admin.forms import DollarsField
from agl.core.money import NanoDollars, format_dollars
from agl.llm import provider
from agl.llm.models import DEFAULT_DAILY_LIMIT, Budget, ClaudeModel, CostEntry, Tokens


def _dollars(amount: NanoDollars | None) -> str:
    return "-" if amount is None else format_dollars(amount)


class BudgetForm(forms.ModelForm[Budget]):
    daily_limit = DollarsField(label="Dollars a day", initial=DEFAULT_DAILY_LIMIT)
    player_limit = DollarsField(
        label="Dollars a day for one player",
        required=False,
        help_text="Empty uses the share that is set on the game.",
    )


@admin.register(Budget)
class BudgetAdmin(BaseAdmin):
    icon = "savings"
    form = BudgetForm
    list_display = ["game", "feature", "a_day", "a_day_for_one_player"]
    list_filter = ["game", "feature"]
    list_select_related = ["game"]

    def a_day(self, budget: Budget) -> str:
        return _dollars(budget.daily_limit)

    def a_day_for_one_player(self, budget: Budget) -> str:
        return _dollars(budget.player_cap(0))


class PriceForm(forms.ModelForm[ClaudeModel]):
    input_price = DollarsField(label="Dollars per million input tokens", required=False)
    output_price = DollarsField(
        label="Dollars per million output tokens",
        required=False,
        help_text="A model with an empty price is never called.",
    )
    cache_read_price = DollarsField(
        label="Dollars per million tokens read from the prompt cache",
        required=False,
        help_text="Empty is a tenth of the input price. Writes cost 1.25 times the input price.",
    )


@admin.register(ClaudeModel)
class ClaudeModelAdmin(BaseAdmin):
    icon = "sell"
    form = PriceForm
    list_display = ["name", "million_in", "million_out", "state"]
    actions = ["resume"]

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # the next migration would bring a shipped one back: empty its price instead

    def million_in(self, model: ClaudeModel) -> str:
        return _dollars(model.input_price)

    def million_out(self, model: ClaudeModel) -> str:
        return _dollars(model.output_price)

    def state(self, model: ClaudeModel) -> str:
        if model.input_price is None or model.output_price is None:
            return "No price: never called"
        return f"Paused: {model.last_failure}" if model.pause_end else "Ready"

    @admin.action(description="End the pause now", permissions=["change"])
    def resume(self, request: HttpRequest, selected: QuerySet[ClaudeModel]) -> None:
        provider.resume(selected)
        messages.success(request, "Calls are no longer paused.")


@admin.register(CostEntry)
class CostEntryAdmin(ReadOnlyAdmin):
    icon = "receipt_long"
    list_display = [
        "created_at",
        "game",
        "feature",
        "subject",
        "player",
        "model",
        "outcome",
        "paid",
    ]
    list_filter = ["game", "feature", "outcome", "created_at"]
    list_select_related = ["game", "player"]
    fields = [
        *list_display,
        *["detail", "service_message", "request_id"],
        *Tokens._fields,
        *["prices", "latency_ms"],
    ]

    @admin.display(description="cost")
    def paid(self, entry: CostEntry) -> str:
        return _dollars(entry.cost)

    @admin.display(description="per million tokens")
    def prices(self, entry: CostEntry) -> str:
        return f"{_dollars(entry.input_price)} in, {_dollars(entry.output_price)} out"

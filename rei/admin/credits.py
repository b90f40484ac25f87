from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest
from unfold.widgets import UnfoldAdminIntegerFieldWidget

from agl.core.admin.access import game_limit
from agl.core.admin.base import BaseAdmin, LargeTableAdmin, ReadOnlyAdmin
from rei.models import Account, CreditEntry, Plan
from rei.services import accounts, credits, subscriptions


@admin.register(Plan)
class PlanAdmin(BaseAdmin):
    icon = "workspace_premium"
    list_display = ["name", "slug", "game", "monthly_credits", "free_key_lines", "subscribers"]
    list_select_related = ["game"]
    fieldsets = [
        (None, {"fields": ["name", "slug", "game", "voice", "answers_per_minute"]}),
        ("Each month", {"fields": ["monthly_credits", "free_key_lines"]}),
        (
            "Prices, in credits",
            {
                "fields": [
                    *("key_line_price", "chip_price", "report_price"),
                    *("branch_price", "branch_action_price"),
                ]
            },
        ),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Plan]:
        plans: QuerySet[Plan] = super().get_queryset(request)
        games = game_limit(request)
        in_sight = Q(accounts__player__game__in=games) if games else None
        return plans.annotate(subscriber_count=Count("accounts", filter=in_sight))

    def get_readonly_fields(self, request: HttpRequest, obj: Plan | None = None) -> list[str]:
        return ["slug", "game"] if obj else []  # games' servers know it by these

    @admin.display(ordering="subscriber_count")
    def subscribers(self, plan: Any) -> int:
        return int(plan.subscriber_count)


@admin.register(Account)
class AccountAdmin(ReadOnlyAdmin):
    icon = "account_balance_wallet"
    list_display = ["player", "player__game", "plan", "monthly", "purchased", "period_end"]
    list_filter = ["player__game", "plan"]
    list_select_related = ["player__game", "plan"]
    search_fields = ["player__external_id__exact"]
    search_help_text = "Player id"
    actions = ["cancel"]

    def has_cancel_permission(self, request: HttpRequest) -> bool:
        return request.user.has_perm("rei.change_account")

    @admin.action(description="Cancel the subscription", permissions=["cancel"])
    def cancel(self, request: HttpRequest, chosen: QuerySet[Account]) -> None:
        subscribed = list(chosen.exclude(plan=None))
        for account in subscribed:
            subscriptions.cancel(account.player.game, account.player.external_id)
            self.log_change(request, account, "Cancelled the subscription.")
        self.message_user(request, f"Subscriptions cancelled: {len(subscribed)}.", messages.SUCCESS)


class AdjustmentForm(forms.ModelForm[CreditEntry]):
    amount = forms.IntegerField(
        min_value=-credits.MAX_AMOUNT,
        max_value=credits.MAX_AMOUNT,
        widget=UnfoldAdminIntegerFieldWidget,
        help_text="Added to the player's purchased credits. A negative amount takes some back.",
    )

    class Meta:
        model = CreditEntry
        fields = ["player", "note"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["note"].required = True

    def clean(self) -> None:
        player, amount = self.cleaned_data.get("player"), self.cleaned_data.get("amount")
        if amount == 0:
            self.add_error("amount", "An adjustment of zero changes nothing.")
        if player and amount:
            # The admin's transaction keeps this lock until the entry is saved.
            purchased = accounts.lock(player.game, player.external_id).purchased
            if purchased + amount < 0:
                self.add_error("amount", f"The player has only {purchased:,} purchased credits.")


@admin.register(CreditEntry)
class CreditEntryAdmin(ReadOnlyAdmin):
    """Staff may add an adjustment. Nobody may change or delete an entry."""

    icon = "toll"
    list_display = ["created_at", "game", "player", "reason", "item", "amount", "balance", "note"]
    list_filter = ["game", "reason", "item"]
    list_select_related = ["game", "player"]
    search_fields = ["player__external_id__exact", "reference__exact"]
    search_help_text = "Player id or purchase reference"
    autocomplete_fields = ["player"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return bool(LargeTableAdmin.has_add_permission(self, request))

    def get_form(self, request: HttpRequest, obj: Any = None, **kwargs: Any) -> Any:
        return super().get_form(request, obj, **kwargs | ({} if obj else {"form": AdjustmentForm}))

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return super().get_fields(request, obj) if obj else ["player", "amount", "note"]

    def save_form(self, request: HttpRequest, form: Any, change: bool) -> CreditEntry:
        data = form.cleaned_data
        note = f"{data['note']} ({request.user.get_username()})"
        return credits.adjust(data["player"], data["amount"], note[:400])

    def save_model(self, *args: Any, **kwargs: Any) -> None:
        """`save_form` has written it, with the balance."""

    def save_related(self, *args: Any, **kwargs: Any) -> None:
        """An entry has nothing related."""

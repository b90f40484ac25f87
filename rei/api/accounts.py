from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from agl.core.api.openapi import query_parameters
from agl.core.api.paging import PageQuery, page
from agl.core.api.views import ApiView
from rei.models import CreditEntry
from rei.schemas.accounts import (
    CoachingPreferences,
    CreditBalance,
    CreditChange,
    CreditChanges,
    PreferencesRequest,
    Purchase,
    PurchaseRequest,
    Subscription,
    SubscriptionRequest,
)
from rei.services import accounts, credits, preferences, subscriptions


class SubscriptionView(ApiView):
    @extend_schema(responses=Subscription)
    def get(self, request: Request, player_id: str) -> Response:
        """The player's plan, and what is left of this period."""
        account = accounts.standing(self.caller.game, self.caller.player(player_id))
        return Response(Subscription.of(account))

    @extend_schema(request=SubscriptionRequest, responses=Subscription)
    def put(self, request: Request, player_id: str) -> Response:
        """Subscribe, or change plan. It renews each month until it is cancelled."""
        self.caller.require_server("change a subscription")
        plan = self.body(SubscriptionRequest).plan
        return Response(Subscription.of(subscriptions.subscribe(self.caller.game, player_id, plan)))

    @extend_schema(responses={204: None})
    def delete(self, request: Request, player_id: str) -> Response:
        """End the subscription now. Purchased credits are kept."""
        self.caller.require_server("cancel a subscription")
        subscriptions.cancel(self.caller.game, player_id)
        return Response(status=204)


class CreditsView(ApiView):
    @extend_schema(responses=CreditBalance)
    def get(self, request: Request, player_id: str) -> Response:
        """The player's balance."""
        account = accounts.standing(self.caller.game, self.caller.player(player_id))
        return Response(CreditBalance.model_validate(account))

    @extend_schema(request=PurchaseRequest, responses=Purchase)
    def post(self, request: Request, player_id: str) -> Response:
        """Add purchased credits. A repeated reference gives the first answer again."""
        self.caller.require_server("add credits")
        body = self.body(PurchaseRequest)
        entry = credits.purchase(self.caller.game, player_id, body.amount, body.reference)
        return Response(Purchase.of(entry))


class CreditEntriesView(ApiView):
    @extend_schema(parameters=query_parameters(PageQuery), responses=CreditChanges)
    def get(self, request: Request, player_id: str) -> Response:
        """The player's ledger, newest first."""
        accounts.standing(self.caller.game, self.caller.player(player_id))  # posts a due renewal
        entries = self.caller.visible(CreditEntry.objects.filter(player__external_id=player_id))
        found, next_page = page(request, entries, self.query(PageQuery))
        results = [CreditChange.model_validate(entry) for entry in found]
        return Response(CreditChanges(results=results, next=next_page))


class PreferencesView(ApiView):
    @extend_schema(responses=CoachingPreferences)
    def get(self, request: Request, player_id: str) -> Response:
        """How the player wants to be coached."""
        stored = preferences.find(self.caller.game, self.caller.player(player_id))
        return Response(CoachingPreferences.model_validate(stored))

    @extend_schema(request=PreferencesRequest, responses=CoachingPreferences)
    def put(self, request: Request, player_id: str) -> Response:
        """Replace the preferences. A field that is left out returns to its default."""
        player_id = self.caller.player(player_id)
        values = self.body(PreferencesRequest).model_dump(mode="json", exclude_none=True)
        stored = preferences.replace(self.caller.game, player_id, **values)
        return Response(CoachingPreferences.model_validate(stored))

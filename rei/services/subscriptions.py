"""Starts, changes and ends subscriptions. Taking payment is the game's job."""

from typing import Any

from django.db import transaction
from django.db.models import F, Q

from agl.core import players
from agl.core.api.errors import invalid
from agl.core.models import Game, Player
from rei.models import Account, Plan
from rei.services import accounts

STANDARD, STANDARD_NAME = "standard", "Standard"


@transaction.atomic
def subscribe(game: Game, player_id: str, slug: str) -> Account:
    """Within a period, a change of plan or a return grants only what is not yet granted."""
    plan = _plan(game, slug)
    account = accounts.lock(game, player_id)
    if account.plan != plan:
        account.plan = plan
        if account.period_end is None:
            accounts.open_period(account)
        else:
            accounts.top_up(account)
    return account


@transaction.atomic
def cancel(game: Game, player_id: str) -> None:
    """Online ends now. Purchased credits stay, and monthly ones until the period ends."""
    if players.find(game, player_id) is None:
        return
    account = accounts.lock(game, player_id)
    if account.plan:
        account.plan = None
        account.save()


def add_standard_plan() -> None:
    Plan.objects.get_or_create(game=None, slug=STANDARD, defaults={"name": STANDARD_NAME})


def export(player: Player) -> dict[str, Any]:
    account = accounts.standing(player.game, player.external_id)
    return {
        "plan": account.plan.slug if account.plan else None,
        "period_end": account.period_end,
        "free_key_lines_used": account.free_key_lines_used,
    }


def _plan(game: Game, slug: str) -> Plan:
    own_last = F("game").asc(nulls_first=True)  # so that it hides a shared one
    offered = Plan.objects.filter(Q(game=game) | Q(game=None)).order_by("slug", own_last)
    plans = {plan.slug.lower(): plan for plan in offered}
    if plan := plans.get(slug.lower()):
        return plan
    raise invalid(
        "plan", f"There is no such plan. Choose from: {', '.join(plans)}.", "no_such_plan"
    )

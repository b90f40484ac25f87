"""Buying, spending and accounting for credits."""

from collections.abc import Iterator
from datetime import date
from typing import Any

from django.db import transaction
from django.db.models import F, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce

from agl.core import players
from agl.core.erasure import BATCH_SIZE
from agl.core.models import Game, Player
from rei.domain.online.billing import Item
from rei.models import Account, CreditEntry, CreditReason
from rei.services import accounts

MAX_AMOUNT = 1_000_000


class NotEnoughCredits(Exception):
    pass


@transaction.atomic
def purchase(game: Game, player_id: str, amount: int, reference: str) -> CreditEntry:
    """A repeated reference gives the first entry, and changes nothing."""
    account = accounts.lock(game, player_id)
    return _with_reference(account, CreditReason.PURCHASE, reference).first() or accounts.post(
        account, CreditReason.PURCHASE, purchased=amount, reference=reference
    )


@transaction.atomic
def adjust(player: Player, amount: int, note: str) -> CreditEntry:
    """A gift or a refund by staff. It changes the purchased credits, which never expire."""
    account = accounts.lock(player.game, player.external_id)
    if account.purchased + amount < 0:
        raise NotEnoughCredits(f"The player has only {account.purchased:,} purchased credits.")
    return accounts.post(account, CreditReason.ADJUSTMENT, purchased=amount, note=note)


def has_paid(account: Account, topic: str) -> bool:
    return _with_reference(account, CreditReason.SPEND, topic).exists()


def spend(account: Account, item: Item, price: int, topic: str) -> int:
    """Charge a locked account once for a topic: the free quota, then monthly, then purchased."""
    if has_paid(account, topic):
        return 0
    if item is Item.KEY_LINE and account.free_key_lines:
        account.free_key_lines_used += 1
        price = 0
    if price > account.balance:
        raise NotEnoughCredits
    monthly = min(price, account.monthly)
    accounts.post(
        account,
        CreditReason.SPEND,
        monthly=-monthly,
        purchased=monthly - price,
        item=item,
        reference=topic,
    )
    return price


def spent_by_day(first: date, last: date, games: list[Game] | None = None) -> dict[date, int]:
    """From `first` to `last` inclusive, each in its game's time zone."""
    spends = CreditEntry.objects.filter(reason=CreditReason.SPEND, date__range=(first, last))
    spends = spends.filter(game__in=games or Game.objects.all())
    days = spends.values_list("date").annotate(spent=-Sum(F("monthly") + F("purchased")))
    return dict(days.order_by("date"))


def audit() -> Iterator[str]:
    def total(column: str) -> Coalesce:
        entries = CreditEntry.objects.filter(player=OuterRef("player")).values("player")
        return Coalesce(Subquery(entries.annotate(total=Sum(column)).values("total")), 0)

    # One statement, so that a charge made meanwhile cannot look like a difference.
    totals = Account.objects.annotate(granted_sum=total("monthly"), bought_sum=total("purchased"))
    wrong = totals.filter(~Q(monthly=F("granted_sum")) | ~Q(purchased=F("bought_sum")))
    for account in wrong.exclude(player__in=players.being_erased()).select_related("player__game"):
        yield (
            f"{account.player} of {account.player.game} has {account.monthly} monthly and "
            f"{account.purchased} purchased credits, but the entries add up to "
            f"{account.granted_sum} and {account.bought_sum}."
        )


def export(player: Player) -> dict[str, Any]:
    balance = accounts.standing(player.game, player.external_id).balance
    columns = ["created_at", "reason", "item", "reference", "note", "monthly", "purchased"]
    return {"balance": balance, "entries": player.credit_entries.values(*columns)}


def keep_anonymous_totals(player: Player) -> bool:
    spends = player.credit_entries.filter(reason=CreditReason.SPEND).values("pk")[:BATCH_SIZE]
    batch = CreditEntry.objects.filter(pk__in=spends)
    return batch.update(player=None, reference="", monthly_after=0, purchased_after=0) > 0


def _with_reference(
    account: Account, reason: CreditReason, reference: str
) -> QuerySet[CreditEntry]:
    # The exclusion repeats the index's condition, without which SQLite will not use it.
    referenced = CreditEntry.objects.exclude(reference="")
    return referenced.filter(player=account.player, reason=reason, reference=reference)

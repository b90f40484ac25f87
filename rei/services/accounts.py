"""A player's account, brought up to date whenever it is opened, and the one way to change it."""

from django.db import transaction
from django.utils import timezone

from agl.core import players
from agl.core.models import Game, Player
from rei.domain.online import billing
from rei.models import Account, CreditEntry, CreditReason


def lock(game: Game, player_id: str) -> Account:
    """The account, which is ours until the transaction ends. Take this lock first."""
    player = players.lock(game, player_id)
    player.game = game
    account = Account.objects.select_related("plan").filter(player=player).first() or Account()
    account.player = player
    if _period_has_ended(account):
        _close_period(account)
        if account.plan:
            open_period(account)
    return account


def standing(game: Game, player_id: str) -> Account:
    """The account as it is now, to be read. A player who has none gets an empty, unsaved one."""
    rows = Account.objects.select_related("plan")
    account = rows.filter(player__game=game, player__external_id=player_id).first() or Account()
    if not _period_has_ended(account):
        return account
    with transaction.atomic():
        return lock(game, player_id)


def post(
    account: Account,
    reason: CreditReason,
    *,
    monthly: int = 0,
    purchased: int = 0,
    **about: str,
) -> CreditEntry:
    """Change the balances together with their ledger. The database refuses a negative one."""
    account.monthly += monthly
    account.purchased += purchased
    account.save()
    player: Player = account.player
    return CreditEntry.objects.create(
        game=player.game,
        player=player,
        reason=reason,
        monthly=monthly,
        purchased=purchased,
        monthly_after=account.monthly,
        purchased_after=account.purchased,
        date=player.game.today(),
        **about,
    )


def open_period(account: Account) -> None:
    now = timezone.now()
    account.billing_anchor = account.billing_anchor or now
    account.period_end = billing.period_end(account.billing_anchor, now)
    top_up(account)


def top_up(account: Account) -> None:
    """Grant whatever the plan gives beyond what this period has had."""
    assert account.plan is not None
    owed = account.plan.monthly_credits - account.granted_this_period
    if owed > 0:
        account.granted_this_period += owed
        post(account, CreditReason.GRANT, monthly=owed, note=account.plan.name)
    else:
        account.save()


def _period_has_ended(account: Account) -> bool:
    return account.period_end is not None and account.period_end <= timezone.now()


def _close_period(account: Account) -> None:
    account.period_end, account.granted_this_period, account.free_key_lines_used = None, 0, 0
    if account.plan is None:
        account.billing_anchor = None
    if account.monthly:
        post(account, CreditReason.EXPIRY, monthly=-account.monthly)
    else:
        account.save()

"""Hands over an Online answer and charges for it, or gives Lite with the reason."""

from typing import Any

from django.db import transaction

from agl.core import jobs, players, usage
from agl.core.models import Feature, Job, Player
from agl.llm.purposes import fallback_of, price_paid, reply_of
from rei.domain.narration.narrator import Tier
from rei.domain.online.billing import Item
from rei.domain.online.faults import DowngradeReason
from rei.domain.online.reply import labelled
from rei.models import Account, Narration, OnlineAnswer
from rei.services import accounts, credits

Body = dict[str, Any]


def collect(answer: OnlineAnswer, wait_ms: int) -> Body:
    """The answer as it stands once its job has ended or `wait_ms` has passed."""
    game, player = answer.game, answer.player
    if answer.job_id and answer.reply is None:
        jobs.wait([answer.job_id], wait_ms)
    with transaction.atomic():
        # Not `accounts.lock` alone, which would bring back a player erased during the wait.
        if players.locking().filter(pk=player.pk).first():
            account = accounts.lock(game, player.external_id)
            for current in OnlineAnswer.objects.filter(pk=answer.pk):
                return settle(current, account)
    return lite_body(answer.lite_response, Account(), DowngradeReason.NO_PLAYER, Job.Status.FAILED)


def export(player: Player) -> list[dict[str, Any]]:
    columns = ["narration_id", "created_at", "item", "charged", "reply"]
    return list(player.rei_answers.order_by("pk").values(*columns))


def settle(answer: OnlineAnswer, account: Account) -> Body:
    """Deliver the answer if it is ready and can be paid for."""
    if answer.reply is not None:
        return _online_body(answer, account)
    job = Job.objects.defer("payload").filter(pk__in=[answer.job_id]).first()
    if job and job.is_pending:
        return lite_body(answer.lite_response, account, DowngradeReason.PENDING, Job.Status.PENDING)
    if job is None or not job.is_done:
        reason = DowngradeReason((job and fallback_of(job)) or DowngradeReason.PROVIDER)
        return lite_body(answer.lite_response, account, reason, Job.Status.FAILED)
    if account.plan is None:
        return lite_body(
            answer.lite_response, account, DowngradeReason.NO_SUBSCRIPTION, Job.Status.FAILED
        )
    try:
        answer.charged = credits.spend(account, Item(answer.item), answer.price, answer.topic)
    except credits.NotEnoughCredits:
        return lite_body(
            answer.lite_response, account, DowngradeReason.NO_CREDITS, Job.Status.FAILED
        )
    answer.reply = reply_of(job)
    answer.save(update_fields=["reply", "charged"])
    shared = usage.Tally(rule=-1, cached=1, saved=price_paid(job))
    record(answer, usage.Tally(rule=-1, ml=1) if answer.started_job else shared)
    return _online_body(answer, account)


def record(answer: OnlineAnswer, tally: usage.Tally) -> None:
    """The log and the day's counts first took this for a Lite line."""
    shown = _shown(answer)
    Narration.objects.filter(pk=answer.pk).update(
        tier=Tier.ONLINE,
        status_tag=shown["statusTag"],
        key_line=shown["keyLine"],
        details=shown["details"],
    )
    day = answer.created_at.astimezone(answer.game.zone).date()
    usage.count(answer.game, Feature.REI, tally, on=day)


def _shown(answer: OnlineAnswer) -> Body:
    reply: Body = answer.reply
    reply = reply | {"highlights": reply["highlights"] or answer.lite_response["highlights"]}
    return labelled(reply, answer.lite_response["label"]) if answer.item == Item.BRANCH else reply


def _online_body(answer: OnlineAnswer, account: Account) -> Body:
    body = lite_body(answer.lite_response, account, None, Job.Status.DONE, answer.charged)
    return body | _shown(answer) | {"tier": Tier.ONLINE, "nameplate": "REI // ONLINE"}


def lite_body(
    lite: Body,
    account: Account,
    reason: DowngradeReason | None,
    status: Job.Status | None = None,
    charged: int = 0,
) -> Body:
    return lite | {
        "downgradeReason": reason,
        "refinement": status and {"status": status.value},
        "credits": {"charged": charged, "balance": account.balance},
        "voice": bool(account.plan and account.plan.voice),
    }

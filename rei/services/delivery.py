"""Hands over an Online answer and charges for it, or says why the Lite one stands."""

from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet

from agl.core import players
from agl.core.models import Feature, Job, Player
from agl.core.money import NanoDollars
from agl.llm.lifecycle import count_replacements
from agl.llm.model_tasks import Replacement, fallback_of, price_paid, reply_of
from rei.domain.narration.narrator import Tier
from rei.domain.online.billing import Item
from rei.domain.online.faults import DowngradeReason
from rei.domain.online.reply import DeepReply, labelled
from rei.models import Account, Narration, OnlineAnswer
from rei.services import accounts, credits


@dataclass(frozen=True)
class Delivery:
    """How a request for Online stands. With no `downgrade_reason`, it has the model's reply."""

    account: Account | None
    downgrade_reason: DowngradeReason | None
    #: None if the model was not asked.
    answer: OnlineAnswer | None = None
    #: The model has answered, and the caller asked not to collect that yet.
    is_ready: bool = False

    @property
    def reply(self) -> DeepReply | None:
        return _reply(self.answer) if self.answer and not self.downgrade_reason else None

    @property
    def pending_job_id(self) -> UUID | None:
        is_pending = self.downgrade_reason is DowngradeReason.PENDING and not self.is_ready
        return self.answer.job_id if self.answer and is_pending else None


@transaction.atomic
def poll(answer: OnlineAnswer, *, collect: bool = True) -> Delivery:
    """The answer as it stands now. The first call that collects it ready charges for it."""
    # Not `accounts.lock` alone, which would bring back a player who has just been erased.
    if player := players.locking().filter(pk=answer.player_id).first():
        account = accounts.lock(answer.game, player.external_id)
        for current in OnlineAnswer.objects.filter(pk=answer.pk):
            current.game, current.player = answer.game, player
            return deliver(current, account, collect=collect)
    return Delivery(Account(), DowngradeReason.NO_PLAYER, answer)


def deliver(answer: OnlineAnswer, account: Account, *, collect: bool = True) -> Delivery:
    """Charge the locked account for the answer, if it is ready and has not been delivered."""
    if answer.reply is not None:
        return Delivery(account, None, answer)
    job = Job.objects.defer("payload").filter(pk__in=[answer.job_id]).first()
    if job is None:
        return Delivery(account, DowngradeReason.PROVIDER, answer)
    if job.is_pending:
        return Delivery(account, DowngradeReason.PENDING, answer)
    if not job.is_done:
        return Delivery(account, DowngradeReason(fallback_of(job)), answer)
    if account.plan is None:
        return Delivery(account, DowngradeReason.NO_SUBSCRIPTION, answer)
    if not collect:
        return Delivery(account, DowngradeReason.PENDING, answer, is_ready=True)
    try:
        answer.charged = credits.spend(account, Item(answer.item), answer.price, answer.topic)
    except credits.NotEnoughCredits:
        return Delivery(account, DowngradeReason.NO_CREDITS, answer)
    answer.reply = reply_of(job)
    answer.save(update_fields=["reply", "charged"])
    replace_lite(answer, price_paid(job))
    return Delivery(account, None, answer)


def replace_lite(answer: OnlineAnswer, price: NanoDollars = 0) -> None:
    """Put the model's reply in the log and the day's usage, which first had the Lite line."""
    reply = _reply(answer)
    Narration.objects.filter(pk=answer.pk).update(
        tier=Tier.ONLINE,
        status_tag=reply.status_tag,
        key_line=reply.key_line,
        details=reply.details,
    )
    replacement = Replacement(answer.created_at, answer.started_job)
    count_replacements(answer.game, Feature.REI, [replacement], price)


def export(player: Player) -> QuerySet[Any, Any]:
    return player.rei_answers.values("narration_id", "created_at", "item", "charged", "reply")


def export_rejected(player: Player) -> QuerySet[Any, Any]:
    return player.rei_rejected_replies.values("created_at", "reason", "reply")


def _reply(answer: OnlineAnswer) -> DeepReply:
    reply = DeepReply.model_validate(answer.reply)
    return labelled(reply, answer.label) if answer.label else reply

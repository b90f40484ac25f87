"""Decides who gets an Online answer, and starts it.

Asking holds the price, so that a player cannot start more calls than they could pay for. Only
delivery spends it. Both happen under the player's lock, and neither waits for the model.
"""

from dataclasses import dataclass
from datetime import timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from agl.core import throttle
from agl.core.models import Game, Job, Player
from agl.llm.submit import submit
from rei import tasks
from rei.domain.narration.branch import Branch
from rei.domain.narration.moments import StatusTag
from rei.domain.online.billing import Item
from rei.domain.online.case import NarrationResult, OnlineCase, case_of
from rei.domain.online.digests import deal_of, digest
from rei.domain.online.faults import DowngradeReason
from rei.domain.online.student import Student
from rei.models import Account, CreditEntry, CreditReason, Hand, OnlineAnswer
from rei.services import accounts, credits, delivery, preferences
from rei.services.delivery import Delivery

#: How long a finished answer that nobody has collected keeps its hold on the player's credits.
HOLD = timedelta(seconds=30)
#: Each language or change of preferences rewrites a paid answer for free, up to this many times.
MAX_VERSIONS = 6


@dataclass(frozen=True)
class OnlineRequest:
    game: Game
    player_id: str | None
    result: NarrationResult
    #: None for a line that was not spoken.
    narration_id: UUID | None
    #: Stored as it is, for a poll to repeat.
    lite_response: dict[str, Any]
    #: What names this step from this seat, within the stored hand if there is one.
    place: tuple[object, ...]
    hand: Hand | None = None
    collect: bool = True


def start(request: OnlineRequest) -> Delivery:
    """Deliver the Online answer if it is known, or ask the model, or give the reason for Lite."""
    if request.player_id is None:
        return Delivery(None, DowngradeReason.NO_PLAYER)
    account = accounts.standing(request.game, request.player_id)
    if account.plan is None:
        return Delivery(account, DowngradeReason.NO_SUBSCRIPTION)
    case = case_of(request.result)
    if request.narration_id is None:
        return _throttled(request, case, account)
    if case.briefing.lite.status_tag is StatusTag.COOL_DOWN:
        return Delivery(account, DowngradeReason.COOL_DOWN)
    with transaction.atomic():
        account = accounts.lock(request.game, request.player_id)
        answer = _create_answer(request, case, account)
        if isinstance(answer, DowngradeReason):
            return Delivery(account, answer)
        return delivery.deliver(answer, account, collect=request.collect)


def _throttled(request: OnlineRequest, case: OnlineCase, account: Account) -> Delivery:
    """A client that repeats its request gets the answer that the first one started."""
    version = _version(case, preferences.student(account.player, apart_from_deal=""))
    started = account.player.rei_answers.filter(topic=_topic(request, case), version=version)
    if answer := started.order_by("pk").last():
        return delivery.poll(answer, collect=request.collect)
    return Delivery(account, DowngradeReason.NOT_SPOKEN)


def _topic(request: OnlineRequest, case: OnlineCase) -> str:
    fingerprint = request.hand and request.hand.fingerprint
    return digest(fingerprint, request.place, case.item, case.briefing.view)


def _version(case: OnlineCase, student: Student) -> str:
    """Mistakes are left out, so that a step keeps its words when the player comes back to it."""
    return digest(case.document, case.briefing.locale, student.goals, student.style, student.level)


def _create_answer(
    request: OnlineRequest, case: OnlineCase, account: Account
) -> OnlineAnswer | DowngradeReason:
    plan, player = account.plan, account.player
    if plan is None:
        return DowngradeReason.NO_SUBSCRIPTION
    hand = request.hand
    student = preferences.student(player, apart_from_deal=deal_of(hand.to_spec()) if hand else "")
    answer = OnlineAnswer(
        narration_id=request.narration_id,
        game=request.game,
        player=player,
        item=case.item,
        topic=_topic(request, case),
        version=_version(case, student),
        price=plan.prices.of(case.item, case.depth),
        lite_response=request.lite_response,
        label=request.result.label if isinstance(request.result, Branch) else "",
    )
    delivered = player.rei_answers.filter(topic=answer.topic, reply__isnull=False)
    if earlier := delivered.filter(version=answer.version).only("reply").first():
        answer.reply = earlier.reply
        answer.save(force_insert=True)
        delivery.replace_lite(answer)
        return answer

    waiting = list(_waiting(player).values("topic", "version", "item", "price", "job_id"))
    same = (each for each in waiting if each["topic"] == answer.topic)
    answer.job_id = next(
        (each["job_id"] for each in same if each["version"] == answer.version), None
    )
    if answer.job_id is None:
        if not _can_afford(account, answer, waiting):
            return DowngradeReason.NO_CREDITS
        if _is_too_often(answer, plan.answers_per_minute):
            return DowngradeReason.RATE_LIMIT
        task = tasks.REVIEW if case.item.is_deep else tasks.NARRATE
        ticket = submit(task, request.game, tasks.PlayerCase(player.pk, case, student))
        if ticket.refusal:
            return DowngradeReason(ticket.refusal)
        answer.job, answer.started_job = ticket.job, ticket.is_new
    answer.save(force_insert=True)
    return answer


def _waiting(player: Player) -> QuerySet[OnlineAnswer]:
    """The unpaid answers that may yet be delivered."""
    is_coming = Q(job__status=Job.Status.PENDING)
    recently = timezone.now() - HOLD
    is_ready = Q(job__finished_at__gt=recently) | Q(created_at__gt=recently)
    undelivered = player.rei_answers.filter(
        reply__isnull=True, created_at__gt=timezone.now() - timedelta(hours=1)
    )
    paid = CreditEntry.objects.exclude(reference="").filter(
        player=player, reason=CreditReason.SPEND, reference=OuterRef("topic")
    )
    return undelivered.filter(
        is_coming | (Q(job__status=Job.Status.DONE) & is_ready), ~Exists(paid)
    )


def _can_afford(account: Account, answer: OnlineAnswer, waiting: list[Any]) -> bool:
    if credits.has_paid(account, answer.topic):
        return True
    held = {each["topic"]: (each["item"], each["price"]) for each in waiting}
    held[answer.topic] = (answer.item, answer.price)
    key_lines = [price for item, price in held.values() if item == Item.KEY_LINE]
    others = [price for item, price in held.values() if item != Item.KEY_LINE]
    return sum(key_lines[account.free_key_lines :]) + sum(others) <= account.balance


def _is_too_often(answer: OnlineAnswer, per_minute: int) -> bool:
    others = answer.player.rei_answers.filter(topic=answer.topic).exclude(version=answer.version)
    if others.values("version").distinct().count() >= MAX_VERSIONS:
        return True
    return throttle.seconds_to_wait(f"rei-online:{answer.player_id}", per_minute) > 0

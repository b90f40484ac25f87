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

from agl.core import throttle, usage
from agl.core.models import Game, Job, Player
from rei.domain.narration.moments import StatusTag
from rei.domain.online.billing import Item
from rei.domain.online.case import Case, Told, case_of
from rei.domain.online.digests import deal_of, digest
from rei.domain.online.faults import DowngradeReason
from rei.domain.online.student import Student
from rei.models import Account, CreditEntry, Hand, OnlineAnswer
from rei.services import accounts, coach, credits, delivery, preferences
from rei.services.delivery import Body

#: How long a finished answer that nobody has collected keeps its hold on the player's credits.
HOLD = timedelta(seconds=30)
#: Each language or change of preferences rewrites a paid answer for free, up to this many times.
MAX_VERSIONS = 6


@dataclass(frozen=True)
class Order:
    game: Game
    player_id: str | None
    told: Told
    narration_id: UUID | None
    #: The Lite response.
    lite: Body
    #: What names this step from this seat, within the stored hand if there is one.
    place: tuple[object, ...]
    hand: Hand | None = None


def request(order: Order, wait_ms: int) -> Body:
    """The Online answer if it can be had within `wait_ms`, or else Lite with the reason."""
    if order.player_id is None:
        return order.lite | {"downgradeReason": DowngradeReason.NO_PLAYER}
    account = accounts.standing(order.game, order.player_id)
    if account.plan is None:
        return delivery.lite_body(order.lite, account, DowngradeReason.NO_SUBSCRIPTION)
    if order.narration_id is None:
        return _throttled(order, account, wait_ms)
    if order.lite["statusTag"] == StatusTag.COOL_DOWN:
        return delivery.lite_body(order.lite, account, DowngradeReason.COOL_DOWN)
    case = case_of(order.told)
    with transaction.atomic():
        account = accounts.lock(order.game, order.player_id)
        answer = _start(order, case, account)
        if isinstance(answer, DowngradeReason):
            return delivery.lite_body(order.lite, account, answer)
        body = delivery.settle(answer, account)
    is_pending = body["downgradeReason"] is DowngradeReason.PENDING
    return delivery.collect(answer, wait_ms) if wait_ms and is_pending else body


def _throttled(order: Order, account: Account, wait_ms: int) -> Body:
    """A client that repeats its request gets the answer that the first one started."""
    case = case_of(order.told)
    version = _version(case, preferences.student(account.player, apart_from_deal=""))
    started = account.player.rei_answers.filter(topic=_topic(order, case), version=version)
    if answer := started.order_by("pk").last():
        silence = {name: order.lite[name] for name in ("speak", "silenceReason")}
        return delivery.collect(answer, wait_ms) | silence
    return delivery.lite_body(order.lite, account, DowngradeReason.NOT_SPOKEN)


def _topic(order: Order, case: Case) -> str:
    return digest(order.hand and order.hand.fingerprint, order.place, case.item, case.briefing.view)


def _version(case: Case, student: Student) -> str:
    """Mistakes are left out, so that a step keeps its words when the player comes back to it."""
    return digest(case.document, case.briefing.locale, student.goals, student.style, student.level)


def _start(order: Order, case: Case, account: Account) -> OnlineAnswer | DowngradeReason:
    plan, player = account.plan, account.player
    if plan is None:
        return DowngradeReason.NO_SUBSCRIPTION
    hand = order.hand
    student = preferences.student(player, apart_from_deal=deal_of(hand.to_spec()) if hand else "")
    answer = OnlineAnswer(
        narration_id=order.narration_id,
        game=order.game,
        player=player,
        item=case.item,
        topic=_topic(order, case),
        version=_version(case, student),
        price=plan.prices.of(case.item, case.depth),
        lite_response=order.lite,
    )
    delivered = player.rei_answers.filter(topic=answer.topic, reply__isnull=False)
    if earlier := delivered.filter(version=answer.version).only("reply").first():
        answer.reply = earlier.reply
        answer.save(force_insert=True)
        delivery.record(answer, usage.Tally(rule=-1, cached=1))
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
        ticket = coach.ask(player, case, student)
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
        player=player, reason=CreditEntry.Reason.SPEND, reference=OuterRef("topic")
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

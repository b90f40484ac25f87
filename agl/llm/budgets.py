"""Reserve, call, settle: the only code that moves money."""

from dataclasses import dataclass
from datetime import date, datetime

from django.db import transaction
from django.db.models import F, QuerySet, Sum
from django.utils import timezone

from agl.core import players
from agl.core.models import Feature, Game, Job, Player
from agl.core.money import NanoDollars
from agl.llm.gateway import CallResult
from agl.llm.models import (
    Budget,
    BudgetDay,
    Call,
    ClaudeModel,
    CostEntry,
    Outcome,
    PlayerDay,
    Reservation,
)
from agl.llm.questions import Question

CALL_FIELDS = [field.attname for field in Call._meta.fields]
BILL_UNKNOWN = {Outcome.TIMEOUT, Outcome.LOST}


@dataclass(frozen=True)
class BudgetStatus:
    """A budget and its balance on one day."""

    budget: Budget
    day: BudgetDay

    @property
    def limit(self) -> NanoDollars:
        return self.budget.daily_limit

    @property
    def remaining(self) -> NanoDollars:
        return max(self.limit - self.day.spent, 0)

    @property
    def percent_spent(self) -> float:
        return 100 * self.day.spent / self.limit if self.limit else 0

    @property
    def is_nearly_spent(self) -> bool:
        return self.percent_spent >= 80

    @property
    def is_exhausted(self) -> bool:
        """Spend stops just short of the limit, so what counts is that a call no longer fits."""
        return self.limit > 0 and self.remaining < max(self.day.smallest_refused, 1)


def budget_of(game: Game, feature: str) -> Budget:
    saved = Budget.objects.filter(game=game, feature=feature).first()
    return saved or Budget(game=game, feature=feature)


def set_budget(game: Game, feature: Feature, **limits: NanoDollars | None) -> Budget:
    budget, _ = Budget.objects.update_or_create(game=game, feature=feature, defaults=limits)
    return budget


def status_today(game: Game, feature: str) -> BudgetStatus:
    key = {"game": game, "feature": feature, "date": game.today()}
    day = BudgetDay.objects.filter(**key).first() or BudgetDay(**key)
    return BudgetStatus(budget_of(game, feature), day)


def open_day(game: Game, feature: str, on: date, *, lock: bool = False) -> BudgetDay:
    days = BudgetDay.objects.select_for_update(no_key=True) if lock else BudgetDay.objects.all()
    # The unique constraint settles the race between the day's first two requests.
    day, _ = days.get_or_create(game=game, feature=feature, date=on)
    return day


def worst_case(question: Question, model: ClaudeModel, expires_at: datetime) -> Reservation:
    """An unsaved reservation for the most that a question can cost."""
    assert model.input_price is not None
    assert model.output_price is not None
    call = Reservation(
        model=model.name,
        input_price=model.input_price,
        output_price=model.output_price,
        expires_at=expires_at,
    )
    call.amount = call.price_of(question.max_input_tokens, question.max_tokens)
    return call


def could_afford(now: BudgetStatus, player_id: int | None, amount: NanoDollars) -> bool:
    """A forecast that spares a hopeless job. Only `reserve` decides."""
    if amount > now.remaining:
        _note_refusal(now.day, amount)
        return False
    cap = now.budget.player_limit
    if cap is None or player_id is None:
        return True
    used = PlayerDay.objects.filter(day=now.day.pk, player_id=player_id).first()
    in_flight = Reservation.objects.filter(
        player_id=player_id, feature=now.day.feature, date=now.day.date
    )
    spent = used.committed - sum(call.amount for call in in_flight) if used else 0
    return spent + amount <= cap


def reserve(call: Reservation) -> bool:
    """Set a call's worst case aside and save it, unless that would pass a limit."""
    budget = budget_of(call.game, call.feature)
    day = open_day(call.game, call.feature, call.date)
    with transaction.atomic():
        if call.player_id and not _lock_player(call):
            return False
        # One statement, so two workers cannot both take the last cent.
        room = budget.daily_limit - call.amount
        within_limit = BudgetDay.objects.filter(pk=day.pk, spent__lte=room - F("reserved"))
        if within_limit.update(reserved=F("reserved") + call.amount, smallest_refused=0):
            if _reserve_for_player(call, day, budget.player_limit):
                call.save()
                return True
            transaction.set_rollback(True)
    return False


def may_fit_later(call: Reservation) -> bool:
    """Whether a refused call would fit if the calls in flight cost nothing."""
    if call.player_id and not Player.objects.filter(pk=call.player_id).exists():
        return False
    return could_afford(status_today(call.game, call.feature), call.player_id, call.amount)


@transaction.atomic
def settle(call: Reservation, result: CallResult) -> CostEntry | None:
    """Turn a reservation into a ledger entry. None if the sweep gave up on it first."""
    _lock_player(call)
    # Read again: the player may have been erased since.
    held = Reservation.objects.select_for_update().filter(pk=call.pk).first()
    if held is None:
        return None
    is_unknown = result.outcome in BILL_UNKNOWN
    cost = held.amount if is_unknown else held.price_of(result.input_tokens, result.output_tokens)
    day = _day_of(held)
    day.update(reserved=F("reserved") - held.amount, spent=F("spent") + cost)
    if held.player_id:
        PlayerDay.objects.filter(day__in=day, player_id=held.player_id).update(
            committed=F("committed") - held.amount + cost
        )
    held.delete()
    return CostEntry.objects.create(
        **{name: getattr(held, name) for name in CALL_FIELDS},
        input_tokens=result.input_tokens,
        output_tokens=result.output_tokens,
        cost=cost,
        latency_ms=result.latency_ms,
        outcome=result.outcome,
        detail=result.detail,
    )


def settle_abandoned() -> None:
    """A worker that died mid-call may have been billed, so its reservation becomes spend."""
    for call in Reservation.objects.filter(expires_at__lte=timezone.now()):
        settle(call, CallResult(Outcome.LOST, detail="the worker stopped during the call"))


def cost_of(job: Job) -> NanoDollars:
    """What all of a job's attempts cost."""
    entries = CostEntry.objects.filter(job_id=job.pk)
    return int(entries.aggregate(total=Sum("cost", default=0))["total"])


def _lock_player(call: Reservation) -> bool:
    """First, as everywhere. Left to the foreign key's check, it would deadlock with an erasure."""
    rows = players.locking()
    return call.player_id is not None and bool(rows.filter(pk=call.player_id).values("pk"))


def _reserve_for_player(call: Reservation, day: BudgetDay, cap: NanoDollars | None) -> bool:
    if call.player_id is None:
        return True
    used, _ = PlayerDay.objects.get_or_create(day=day, player_id=call.player_id)
    within_cap = PlayerDay.objects.filter(pk=used.pk)
    if cap is not None:
        within_cap = within_cap.filter(committed__lte=cap - call.amount)
    return within_cap.update(committed=F("committed") + call.amount) == 1


def _note_refusal(day: BudgetDay, amount: NanoDollars) -> None:
    if not 0 < day.smallest_refused <= amount:
        day.smallest_refused = amount
        BudgetDay.objects.filter(pk=day.pk).update(smallest_refused=amount)


def _day_of(call: Call) -> QuerySet[BudgetDay]:
    return BudgetDay.objects.filter(game=call.game_id, feature=call.feature, date=call.date)

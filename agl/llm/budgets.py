"""Reserve, call, settle: the only code that moves money."""

from dataclasses import dataclass
from datetime import datetime, time, timedelta
from enum import StrEnum

from django.db import transaction
from django.db.models import F, QuerySet, Sum
from django.utils import timezone

from agl.core import players
from agl.core.models import Feature, Game, Job, Player
from agl.core.money import NanoDollars
from agl.llm.gateway.results import CallResult
from agl.llm.models import (
    Budget,
    BudgetDay,
    Call,
    ClaudeModel,
    CostEntry,
    Outcome,
    PlayerDay,
    Reservation,
    Tokens,
)
from agl.llm.questions import Question

CALL_FIELDS = [field.attname for field in Call._meta.fields]
#: The most by which two time zones' dates can differ.
ZONE_SPREAD = timedelta(days=2)


class RefusalCause(StrEnum):
    """Why a request started no job. Each is a counter of `BudgetDay`."""

    BUDGET = "over_budget"
    PLAYER_CAP = "over_player_cap"
    ML_RATE = "over_ml_rate"
    UNAVAILABLE = "model_unavailable"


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
        """Spend stops short of the limit, so what counts is that ordinary calls are refused."""
        if not (self.limit and self.remaining < max(self.day.smallest_refused, 1)):
            return False
        average_call = self.day.ever_reserved / max(self.day.calls, 1)
        return self.remaining < average_call or self.percent_spent >= 95


def budget_of(game: Game, feature: str) -> Budget:
    budget = Budget.objects.filter(game=game, feature=feature).first() or Budget(feature=feature)
    budget.game = game
    return budget


def set_budget(game: Game, feature: Feature, **limits: NanoDollars | None) -> Budget:
    budget, _ = Budget.objects.update_or_create(game=game, feature=feature, defaults=limits)
    return budget


def status_today(game: Game, feature: str) -> BudgetStatus:
    day = current_day(game, feature, _recent_days(game, feature).first())
    return BudgetStatus(budget_of(game, feature), day)


def current_day(game: Game, feature: str, latest: BudgetDay | None) -> BudgetDay:
    """The latest day while it lasts, else an unsaved one. A new time zone cannot end a day."""
    today = game.today()
    if latest and (latest.date >= today or (latest.ends_at and timezone.now() < latest.ends_at)):
        latest.game = game
        return latest
    midnight = datetime.combine(today + timedelta(days=1), time.min, game.zone)
    return BudgetDay(game=game, feature=feature, date=today, ends_at=midnight)


def open_day(game: Game, feature: str, *, lock: bool = False) -> BudgetDay:
    days = _recent_days(game, feature)
    days = days.select_for_update(no_key=True) if lock else days
    day = current_day(game, feature, days.first())
    if day.pk is None:
        # The unique constraint settles the race between the day's first two requests.
        key = {"game": game, "feature": feature, "date": day.date}
        day, _ = days.get_or_create(**key, defaults={"ends_at": day.ends_at})
    return day


def _recent_days(game: Game, feature: str) -> QuerySet[BudgetDay]:
    days = BudgetDay.objects.filter(game=game, feature=feature)
    return days.filter(date__lte=game.today() + ZONE_SPREAD).order_by("-date")


def worst_case(question: Question, model: ClaudeModel, expires_at: datetime) -> Reservation:
    """An unsaved reservation for the most that a question can cost."""
    assert model.input_price is not None
    assert model.output_price is not None
    call = Reservation(
        model=model.name,
        input_price=model.input_price,
        output_price=model.output_price,
        cache_read_price=model.cache_read_price,
        expires_at=expires_at,
    )
    written = len(question.cached_prefix.encode())
    call.amount = call.price_of(
        Tokens(question.max_input_tokens - written, question.max_tokens, written)
    )
    return call


def shortfall(now: BudgetStatus, player_id: int | None, amount: NanoDollars) -> RefusalCause | None:
    """Which limit a call would pass. A forecast that spares a hopeless job: `reserve` decides."""
    if amount > now.remaining or not now.limit:  # a budget of 0 stops a free model too
        _note_refusal(now.day, amount)
        return RefusalCause.BUDGET
    cap = now.budget.player_cap(amount)
    if cap is None or player_id is None:
        return None
    used = PlayerDay.objects.filter(day=now.day.pk, player_id=player_id).first()
    committed = used.committed if used else 0
    if committed + amount <= cap:
        return None
    in_flight = Reservation.objects.filter(
        player_id=player_id, feature=now.day.feature, date=now.day.date
    )
    spent = committed - sum(call.amount for call in in_flight)
    return RefusalCause.PLAYER_CAP if spent + amount > cap else None


def reserve(call: Reservation) -> bool:
    """Set a call's worst case aside and save it, unless that would pass a limit."""
    budget = budget_of(call.game, call.feature)
    day = open_day(call.game, call.feature)
    call.date = day.date
    with transaction.atomic():
        if call.player_id and not _lock_player(call):
            return False
        # One statement, so two workers cannot both take the last cent.
        room = budget.daily_limit - call.amount
        within_limit = BudgetDay.objects.filter(pk=day.pk, spent__lte=room - F("reserved"))
        if within_limit.update(
            reserved=F("reserved") + call.amount,
            ever_reserved=F("ever_reserved") + call.amount,
            calls=F("calls") + 1,
            smallest_refused=0,
        ):
            if _reserve_for_player(call, day, budget.player_cap(call.amount)):
                call.save()
                return True
            transaction.set_rollback(True)
    return False


def may_fit_later(call: Reservation) -> bool:
    """Whether a refused call would fit if the calls in flight cost nothing."""
    if call.player_id and not Player.objects.filter(pk=call.player_id).exists():
        return False
    return not shortfall(status_today(call.game, call.feature), call.player_id, call.amount)


@transaction.atomic
def settle(call: Reservation, result: CallResult) -> CostEntry | None:
    """Turn a reservation into a ledger entry. None if the sweep gave up on it first."""
    _lock_player(call)
    # Read again: the player may have been erased since.
    held = Reservation.objects.select_for_update().filter(pk=call.pk).first()
    if held is None:
        return None
    cost = held.amount if result.tokens is None else held.price_of(result.tokens)
    day = _day_of(held)
    day.update(reserved=F("reserved") - held.amount, spent=F("spent") + cost)
    if held.player_id:
        PlayerDay.objects.filter(day__in=day, player_id=held.player_id).update(
            committed=F("committed") - held.amount + cost
        )
    held.delete()
    return CostEntry.objects.create(
        **{name: getattr(held, name) for name in CALL_FIELDS},
        **(result.tokens or Tokens())._asdict(),
        cost=cost,
        latency_ms=result.latency_ms,
        outcome=result.outcome,
        detail=result.detail,
        service_message=result.service_message,
        request_id=result.request_id,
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
    """Taken before other locks. The foreign key's own, later lock could deadlock with erasure."""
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

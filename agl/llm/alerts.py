"""Tells the admins, once a day each, that a budget is nearly spent and that it is spent."""

import logging
from datetime import timedelta

from django.core.mail import mail_admins
from django.db.models import Q
from django.utils import timezone

from agl.core.money import format_dollars
from agl.llm.budgets import BudgetStatus, budget_of
from agl.llm.models import BudgetDay

logger = logging.getLogger(__name__)


def warning_for(status: BudgetStatus) -> str | None:
    if status.is_exhausted:
        return _exhausted(status)
    return _nearly_spent(status) if status.is_nearly_spent else None


def send_due_warnings() -> None:
    since = timezone.now().date() - timedelta(days=1)  # today, in every time zone
    unwarned = Q(warned_at_80=False) | Q(warned_at_100=False)
    for day in BudgetDay.objects.filter(unwarned, date__gte=since).select_related("game"):
        status = BudgetStatus(budget_of(day.game, day.feature), day)
        if status.is_nearly_spent:
            _send_once(day, "warned_at_80", "80%", _nearly_spent(status))
        if status.is_exhausted:
            _send_once(day, "warned_at_100", "100%", _exhausted(status))


def _send_once(day: BudgetDay, flag: str, level: str, warning: str) -> None:
    row = BudgetDay.objects.filter(pk=day.pk)
    # Claimed before it is sent, so that two workers do not both send it.
    if not row.filter(**{flag: False}).update(**{flag: True}):
        return
    try:
        mail_admins(f"{day.game.slug}: {day.feature} budget at {level}", warning)
    except OSError as error:
        row.update(**{flag: False})
        logger.warning("Could not mail a budget warning: %s", error)
    else:
        logger.warning("%s", warning)


def _nearly_spent(status: BudgetStatus) -> str:
    return f"{_name(status)} has passed 80% of today's budget: {_amounts(status)}."


def _exhausted(status: BudgetStatus) -> str:
    return (
        f"{_name(status)} has reached 100% of today's budget: {_amounts(status)}, which leaves "
        f"too little for a call. Answers are local until midnight ({status.day.game.time_zone})."
    )


def _name(status: BudgetStatus) -> str:
    return f"{status.day.game} ({status.day.get_feature_display()})"


def _amounts(status: BudgetStatus) -> str:
    return f"{format_dollars(status.day.spent)} of {format_dollars(status.limit)}"

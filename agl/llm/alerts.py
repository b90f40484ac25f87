"""Tells the admins that a budget is nearly spent, and that it is spent."""

import logging

from django.core.mail import mail_admins

from agl.core.money import format_dollars
from agl.llm.budgets import BudgetStatus
from agl.llm.models import BudgetDay
from agl.llm.reports import statuses_today

logger = logging.getLogger(__name__)


def warning_for(status: BudgetStatus) -> str | None:
    if status.is_exhausted:
        return _exhausted(status)
    return _nearly_spent(status) if status.is_nearly_spent else None


def send_due_warnings() -> None:
    for status in statuses_today(None):
        day = status.day
        _reset_outdated(status)
        if status.is_nearly_spent and not day.warned_at_80:
            _send_once(status, "warned_at_80", "80%", _nearly_spent(status))
        if status.is_exhausted and not day.warned_at_100:
            _send_once(status, "warned_at_100", "100%", _exhausted(status))


def _reset_outdated(status: BudgetStatus) -> None:
    """After a raise, or once calls fit again with plenty left, the warnings are due again."""
    day = status.day
    if day.warned_limit is None:
        return
    if status.limit > day.warned_limit or not warning_for(status):
        row = BudgetDay.objects.filter(pk=day.pk, warned_limit=day.warned_limit)
        if row.update(warned_at_80=False, warned_at_100=False, warned_limit=None):
            day.warned_at_80 = day.warned_at_100 = False


def _send_once(status: BudgetStatus, flag: str, level: str, warning: str) -> None:
    day = status.day
    row = BudgetDay.objects.filter(pk=day.pk)
    # Claimed before it is sent, so that two workers do not both send it.
    if not row.filter(**{flag: False}).update(**{flag: True}, warned_limit=status.limit):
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
        "too little for a call. Answers are local until the game's day ends, or you raise it."
    )


def _name(status: BudgetStatus) -> str:
    return f"{status.day.game} ({status.day.get_feature_display()})"


def _amounts(status: BudgetStatus) -> str:
    return f"{format_dollars(status.day.spent)} of {format_dollars(status.limit)}"

from celery import shared_task

from agl.core.background import every
from agl.llm import alerts, budgets


@every(seconds=2)
@shared_task
def settle_abandoned_calls() -> None:
    budgets.settle_abandoned()


@every(seconds=5)
@shared_task
def send_budget_warnings() -> None:
    alerts.send_due_warnings()

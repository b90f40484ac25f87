from typing import Any

from django.http import HttpRequest

from agl.site.admin import budget
from companion.domain.review import ReviewReason
from companion.services.review import queue


def home_context(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    if request.user.has_perm(budget.PERMISSION):
        context |= budget.headline(None)
    if request.user.has_perm("companion.review_lines"):
        context["review"] = {
            "waiting": _capped(queue.size(queue.Scope())),
            "crises": queue.size(queue.Scope(reason=ReviewReason.CRISIS)),
        }
    return context | {"title": "Today"}


def _capped(size: int) -> str:
    return f"Over {queue.MOST_COUNTED:,}" if size > queue.MOST_COUNTED else f"{size:,}"

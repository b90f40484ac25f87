from typing import Any

from django.http import HttpRequest

from agl.core.admin.access import game_limit
from agl.site.admin import budget
from agl.text.encoder.status import encoder_status
from companion.domain.review import ReviewReason
from companion.services.review import queue


def home_context(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    games = game_limit(request)
    if request.user.has_perm(budget.PERMISSION):
        context |= budget.headline(games)
    if request.user.has_perm("companion.review_lines"):
        context["review"] = {
            "waiting": queue.size_in_words(queue.Scope(among=games)),
            "crises": queue.size(queue.Scope(reason=ReviewReason.CRISIS, among=games)),
        }
    return context | {"title": "Today", "encoder": encoder_status()}

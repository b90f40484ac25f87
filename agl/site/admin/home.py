from typing import Any

from django.http import HttpRequest

from agl.site.admin import budget


def home_context(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    figures = budget.headline(None) if request.user.has_perm(budget.PERMISSION) else {}
    return context | figures | {"title": "Today"}

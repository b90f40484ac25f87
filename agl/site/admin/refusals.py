"""The pages that staff get for a 403 or a 404: what is missing, and a way back."""

from django.contrib import admin
from django.contrib.auth import get_permission_codename
from django.contrib.auth.models import Permission
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme

from agl.core.admin.access import MissingPermission, game_limit

#: Django's own views refuse without a reason, but the end of a route's name tells what it needs.
ACTIONS = {"add": "add", "delete": "delete", "changelist": "view", "history": "view"}


def forbidden(request: HttpRequest, error: Exception) -> HttpResponse:
    names = error.permissions if isinstance(error, MissingPermission) else _implied(request)
    missing = [
        permission
        for name in names
        if not request.user.has_perm(name)
        for permission in _named(name)
    ]
    reason = str(error) or "This cannot be done from the admin, whatever your permissions."
    if games := game_limit(request):
        names_of_games = ", ".join(map(str, games))
        reason = str(error) or (
            f"Your account is limited to {names_of_games}, and this is either not allowed to "
            "anyone or would reach other games."
        )
    if missing:
        which = "this permission" if len(missing) == 1 else "one of these permissions"
        reason = f"You need {which}. Ask whoever manages staff for it."
    return _page(request, 403, "Not allowed", reason=reason, missing=missing)


def not_found(request: HttpRequest) -> HttpResponse:
    reason = "There is nothing at this address. It may have been deleted or erased."
    if game_limit(request):
        reason += " Or it may be of a game that your account does not cover."
    return _page(request, 404, "Not found", reason=reason)


def _implied(request: HttpRequest) -> list[str]:
    route = request.resolver_match
    model_admin = getattr(route and route.func, "model_admin", None)
    if not (route and model_admin):
        return []
    default = "change" if request.method == "POST" else "view"
    action = ACTIONS.get(str(route.url_name).rpartition("_")[2], default)
    return [f"{model_admin.opts.app_label}.{get_permission_codename(action, model_admin.opts)}"]


def _named(name: str) -> list[Permission]:
    app_label, _, codename = name.partition(".")
    return list(Permission.objects.filter(content_type__app_label=app_label, codename=codename))


def _page(request: HttpRequest, status: int, title: str, **context: object) -> HttpResponse:
    came_from = request.headers.get("Referer", "")
    is_ours = url_has_allowed_host_and_scheme(came_from, request.get_host())
    context |= {"title": title, "back": came_from if is_ours else ""}
    return render(
        request, "admin/refused.html", admin.site.each_context(request) | context, status=status
    )

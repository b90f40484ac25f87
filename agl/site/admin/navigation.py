"""The admin's sidebar: each app's own pages, then its models."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse

from agl.core.admin.pages import pages

APP_ORDER = ["core", "emotion", "companion", "rei", "llm", "auth"]
DEFAULT_ICON = "table_rows"


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    if not admin.site.has_permission(request):
        return []
    home = _link("Home", "home", reverse("admin:index"))
    top = [
        _link(page.title, page.icon, reverse(page.name))
        for page in pages.values()
        if page.icon and page.is_open_to(request)
    ]
    apps = sorted(admin.site.get_app_list(request), key=lambda app: _rank(app["app_label"]))
    return [
        {"items": [home, *top]},
        *({"title": app["name"], "separator": True, "items": _models(app)} for app in apps),
    ]


def _rank(app_label: str) -> int:
    return APP_ORDER.index(app_label) if app_label in APP_ORDER else len(APP_ORDER)


def _models(app: dict[str, Any]) -> list[dict[str, str]]:
    return [
        _link(
            entry["name"],
            getattr(admin.site.get_model_admin(entry["model"]), "icon", DEFAULT_ICON),
            entry["admin_url"],
        )
        for entry in app["models"]
        if entry["admin_url"]
    ]


def _link(title: str, icon: str, url: str) -> dict[str, str]:
    return {"title": str(title), "icon": icon, "link": url}

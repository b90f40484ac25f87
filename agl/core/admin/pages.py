"""Staff pages that are not a model's list or form."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar

from django.contrib import admin
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

from agl.core.admin.access import require_any

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


@dataclass(frozen=True)
class Page:
    route: str
    view: Callable[..., HttpResponseBase]
    name: str
    #: Any one of them opens the page.
    permissions: tuple[str, ...]
    title: str
    icon: str

    def is_open_to(self, request: HttpRequest) -> bool:
        return any(map(request.user.has_perm, self.permissions))


pages: dict[str, Page] = {}


def staff_page(
    route: str, *, name: str, permission: str | tuple[str, ...], title: str = "", icon: str = ""
) -> Callable[[View], View]:
    """Route a view, from an app's admin package, behind the staff login and a permission.

    With a title and an icon, it is listed in the sidebar.
    """
    permissions = (permission,) if isinstance(permission, str) else permission

    def add(view: View) -> View:
        pages[name] = Page(route, view, name, permissions, title, icon)
        return view

    return add


def render_page(request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    """Render a template that extends `agl/page.html`."""
    return TemplateResponse(
        request, template, {**admin.site.each_context(request), "title": title, **context}
    )


def page_urls() -> list[URLPattern]:
    return [
        path(page.route, admin.site.admin_view(_guarded(page)), name=page.name)
        for page in pages.values()
    ]


def _guarded(page: Page) -> Callable[..., Any]:
    @wraps(page.view)
    def view(request: HttpRequest, **kwargs: Any) -> HttpResponseBase:
        require_any(request, *page.permissions)
        return page.view(request, **kwargs)

    return view

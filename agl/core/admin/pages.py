"""Staff pages that are not a model's list or form."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any, TypeVar

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

View = TypeVar("View", bound=Callable[..., HttpResponseBase])


@dataclass(frozen=True)
class Page:
    route: str
    view: Callable[..., HttpResponseBase]
    name: str
    permission: str
    title: str
    icon: str

    def is_open_to(self, request: HttpRequest) -> bool:
        return request.user.has_perm(self.permission)


pages: dict[str, Page] = {}


def staff_page(
    route: str, *, name: str, permission: str, title: str = "", icon: str = ""
) -> Callable[[View], View]:
    """Route a view, from an app's admin package, behind the staff login and a permission.

    With a title and an icon, it is listed in the sidebar.
    """

    def add(view: View) -> View:
        pages[name] = Page(route, view, name, permission, title, icon)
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
        if not page.is_open_to(request):
            raise PermissionDenied
        return page.view(request, **kwargs)

    return view

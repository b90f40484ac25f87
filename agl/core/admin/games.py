from typing import Any

from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html

from agl.core import keys
from agl.core.admin import design
from agl.core.admin.access import game_limit, require_any
from agl.core.admin.base import BaseAdmin
from agl.core.admin.pages import render_page
from agl.core.models import ApiKey, Game


@admin.register(Game)
class GameAdmin(BaseAdmin):
    icon = "sports_esports"
    list_display = ["name", "slug", "time_zone", "language", "retention_days", "files"]
    search_fields = ["name", "slug"]
    prepopulated_fields = {"slug": ["name"]}
    fields = [
        "name",
        "slug",
        "time_zone",
        "language",
        "cors_origins",
        "mood_half_life_seconds",
        "answer_with_guess",
        "tokens_move_affection",
        "model_writes_reactions",
        "retention_days",
        "player_share",
    ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return game_limit(request) is None and super().has_add_permission(request)

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False  # its ledgers must outlive it; revoke its keys instead

    def files(self, game: Game) -> str:
        url = reverse("admin:core_game_files", args=[game.pk])
        return format_html('<a class="agl-link" href="{}">Export or apply</a>', url)

    def get_urls(self) -> list[URLPattern]:
        guard = self.admin_site.admin_view
        return [
            path("<int:object_id>/files/", guard(self.files_view), name="core_game_files"),
            path("<int:object_id>/export/", guard(self.export_view), name="core_game_export"),
            *super().get_urls(),
        ]

    def files_view(self, request: HttpRequest, object_id: int) -> HttpResponse:
        return design.files_page(request, self.visible_object(request, object_id), self)

    def export_view(self, request: HttpRequest, object_id: int) -> HttpResponseBase:
        return design.download(request, self.visible_object(request, object_id))


@admin.register(ApiKey)
class ApiKeyAdmin(BaseAdmin):
    icon = "key"
    list_display = ["__str__", "name", "game", "is_active", "created_at", "revoked_at"]
    list_filter = ["game"]
    list_select_related = ["game"]
    search_fields = ["name", "prefix"]
    actions = ["revoke"]
    change_form_outer_before_template = "agl/key_status.html"

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.revoke_view)
        return [
            path("<int:object_id>/revoke/", view, name="core_apikey_revoke"),
            *super().get_urls(),
        ]

    def revoke_view(self, request: HttpRequest, object_id: int) -> HttpResponse:
        require_any(request, "core.change_apikey")
        key = self.visible_object(request, object_id)
        if request.method != "POST":
            return render_page(request, "agl/key_revoke.html", "Revoke a key", key=key)
        self.revoke(request, ApiKey.objects.filter(pk=key.pk))
        return redirect("admin:core_apikey_changelist")

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> list[str]:
        return ["game", "prefix", "created_at", "revoked_at"] if obj else []

    def save_model(self, request: HttpRequest, obj: ApiKey, form: Any, change: bool) -> None:
        if change:
            obj.save(update_fields=["name"])
        else:
            request.META["agl.new_key"] = keys.save_with_secret(obj)

    def response_add(self, request: HttpRequest, obj: ApiKey, *args: Any) -> HttpResponse:
        # A page of its own, since a flash message would put the secret in a cookie.
        secret = request.META["agl.new_key"]
        page = render_page(request, "agl/new_key.html", "New server key", key=obj, secret=secret)
        page["Content-Location"] = reverse("admin:core_apikey_change", args=[obj.pk])
        return page

    @admin.display(boolean=True, description="active")
    def is_active(self, key: ApiKey) -> bool:
        return key.revoked_at is None

    @admin.action(description="Revoke the selected keys", permissions=["change"])
    def revoke(self, request: HttpRequest, selected: QuerySet[ApiKey]) -> None:
        for key in selected.filter(revoked_at=None):
            self.log_change(request, key, "Revoked.")
        count = keys.revoke(selected)
        messages.success(request, f"Revoked {count} key(s), and the player tokens that they made.")

"""Django's users and groups, in the admin's theme."""

from typing import Any

from django import forms
from django.apps import apps
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from django.db.models import QuerySet
from django.http import HttpRequest
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm
from unfold.widgets import UnfoldAdminCheckboxSelectMultipleWidget

from agl.core.admin.base import BaseAdmin
from agl.core.models import Game

apps.get_app_config("auth").verbose_name = "Staff"
admin.site.unregister([User, Group])


class StaffForm(UserChangeForm):  # type: ignore[misc]
    games = forms.ModelMultipleChoiceField(
        Game.objects.all(),
        label="Limit to these games",
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
        help_text="With none ticked, they see every game, and any that is added later.",
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["games"] = list(self.instance.games.all())
        self.fields["games"].label_from_instance = lambda game: f"{game} ({game.slug})"

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("is_superuser") and self.cleaned_data.get("games"):
            self.add_error("games", "A superuser sees every game. Use a group in its place.")


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin[User], BaseAdmin):
    icon = "badge"
    compressed_fields = False  # the permission pickers need the whole width
    form = StaffForm
    add_form = UserCreationForm
    change_password_form = AdminPasswordChangeForm
    list_display = ["username", "email", "is_staff", "is_superuser", "limited_to"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return super().get_queryset(request).prefetch_related("games")

    def get_fieldsets(self, request: HttpRequest, obj: User | None = None) -> Any:
        account, *rest = super().get_fieldsets(request, obj)
        if obj is None:
            return [account, *rest]
        field = "games" if self.has_change_permission(request, obj) else "limited_to"
        return [account, ("Games", {"fields": [field]}), *rest]

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        super().save_related(request, form, formsets, change)
        if change:
            form.instance.games.set(form.cleaned_data["games"])

    @admin.display(description="games")
    def limited_to(self, user: Any) -> str:
        return ", ".join(game.slug for game in user.games.all()) or "All"


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, BaseAdmin):
    icon = "groups"
    compressed_fields = False

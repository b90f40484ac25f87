"""Django's users and groups, in the admin's theme."""

from django.apps import apps
from django.contrib import admin
from django.contrib.auth import admin as auth_admin
from django.contrib.auth.models import Group, User
from unfold.forms import AdminPasswordChangeForm, UserChangeForm, UserCreationForm

from agl.core.admin.base import BaseAdmin

apps.get_app_config("auth").verbose_name = "Staff"
admin.site.unregister([User, Group])


@admin.register(User)
class UserAdmin(auth_admin.UserAdmin[User], BaseAdmin):
    icon = "badge"
    compressed_fields = False  # the permission pickers need the whole width
    form = UserChangeForm
    add_form = UserCreationForm
    change_password_form = AdminPasswordChangeForm


@admin.register(Group)
class GroupAdmin(auth_admin.GroupAdmin, BaseAdmin):
    icon = "groups"
    compressed_fields = False

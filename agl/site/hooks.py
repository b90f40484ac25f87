"""The shipped groups that span the apps. The companion ships Reviewer."""

from collections.abc import Iterable

from django.apps import apps
from django.contrib.auth import get_permission_codename
from django.db.models import Model

from agl.core import registry
from agl.core.design.documents import all_sections
from agl.core.models import Game, Player
from agl.core.relations import path_to
from agl.core.seeding import add_group


@registry.seeds.register("support")
def add_support_group() -> None:
    about_players = [
        model
        for app in ("emotion", "companion", "rei")
        for model in apps.get_app_config(app).get_models()
        if path_to(model, Player)
    ]
    add_group(
        "Support",
        *_permissions(about_players, "view"),
        *_permissions([Player], "view", "change", "delete"),
        *("core.view_privacyrequest", "rei.add_creditentry", "rei.change_account"),
        *("companion.add_affectionentry", "companion.delete_memory"),
    )


@registry.seeds.register("designers")
def add_designer_group() -> None:
    designed = [section.model for section in all_sections() if section.model is not Game]
    add_group(
        "Designer",
        *_permissions(designed, "view", "add", "change", "delete"),
        *_permissions([Game], "view", "change"),
        "emotion.view_event",  # for Unknown events
    )


def _permissions(models: Iterable[type[Model]], *actions: str) -> list[str]:
    return [
        f"{model._meta.app_label}.{get_permission_codename(action, model._meta)}"
        for model in models
        for action in actions
    ]

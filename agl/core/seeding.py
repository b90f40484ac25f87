from typing import Any

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from agl.core import registry


def has_unapplied_migrations() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def add_shipped_rows(**kwargs: Any) -> None:
    """Runs after `migrate` and `flush`, unlike a data migration, which a flush would undo."""
    # Seeds use today's models, which a partial or backward migration may not fit. A flush
    # gives no plan, and leaves the tables as they were.
    if kwargs.get("plan") is None or not has_unapplied_migrations():
        for seed in registry.seeds.values():
            seed()


def add_group(name: str, *permissions: str) -> None:
    """For a seed. A group that exists is left as staff have edited it."""
    group, is_new = Group.objects.get_or_create(name=name)
    if not is_new:
        return
    # Seeds run before Django has made the permissions of the apps that come later.
    for app_label in {permission.partition(".")[0] for permission in permissions}:
        create_permissions(apps.get_app_config(app_label), verbosity=0)
    known = Permission.objects.values_list("content_type__app_label", "codename", "pk")
    group.permissions.set(pk for app, codename, pk in known if f"{app}.{codename}" in permissions)

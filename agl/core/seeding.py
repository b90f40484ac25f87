from typing import Any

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

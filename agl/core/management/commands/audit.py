from typing import Any

from django.core.management.base import CommandError
from django.db import connection, transaction

from agl.core import registry
from agl.core.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Check that every balance equals its ledger. Exits 1 if one does not."

    def handle(self, *args: Any, **options: Any) -> None:
        faults = 0
        for name, audit in registry.audits.items():
            with transaction.atomic():
                _read_one_snapshot()
                findings = list(audit())
            faults += len(findings)
            for finding in findings or ["ok"]:
                self.stdout.write(f"{name}: {finding}")
        if faults:
            raise CommandError(f"The audit found {faults} fault(s).")


def _read_one_snapshot() -> None:
    """So that live traffic between two queries does not look like a fault."""
    if connection.vendor == "postgresql" and not connection.savepoint_ids:
        with connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")

from typing import Any

from django.core.management.base import CommandError

from agl.core import registry
from agl.core.database import one_snapshot
from agl.core.management.base import DatabaseCommand


class Command(DatabaseCommand):
    help = "Check that every balance equals its ledger. Exits 1 if one does not."

    def handle(self, *args: Any, **options: Any) -> None:
        faults = 0
        for name, audit in registry.audits.items():
            with one_snapshot():  # or traffic between two queries would look like a fault
                findings = list(audit())
            faults += len(findings)
            for finding in findings or ["ok"]:
                self.stdout.write(f"{name}: {finding}")
        if faults:
            raise CommandError(f"The audit found {faults} fault(s).")

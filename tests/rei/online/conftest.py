import pytest

from rei.models import Plan
from rei.services.subscriptions import add_standard_plan
from tests.rei.online.builders import Table


@pytest.fixture
def plan(db):
    """Edits the standard plan."""
    add_standard_plan()  # a test with real transactions empties the database after it
    return Plan.objects.filter(slug="standard").update


@pytest.fixture
def table(api, plan):
    return Table(api).subscribe()


@pytest.fixture
def deliver(table, claude, run_jobs):
    """Lets the model answer, then polls."""

    def deliver(narration):
        run_jobs()
        return table.poll(narration)

    return deliver

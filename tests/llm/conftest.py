import itertools

import pytest

from emotion.models import Event


@pytest.fixture
def ask(api, claude, run_jobs):
    """Send an event that needs the model, run its job, and give the stored event."""
    numbers = itertools.count()

    def ask(**fields):
        event = {"type": f"game.novel{next(numbers):03}", **fields}
        answer = api.post("/api/v1/emotion/analyze", event)
        run_jobs()
        return Event.objects.get(pk=answer["id"])

    return ask

import pytest

from tests.companion.review.staff import Desk, new_reviewer

THRESHOLD = "companion.domain.reading.results.LOW_CONFIDENCE"


@pytest.fixture(autouse=True)
def _no_line_is_doubtful(monkeypatch):
    """So that what is in the queue does not depend on the shipped weights."""
    monkeypatch.setattr(THRESHOLD, 0)


@pytest.fixture
def doubt_every_line(monkeypatch):
    monkeypatch.setattr(THRESHOLD, 2)


@pytest.fixture
def desk(db):
    return Desk(new_reviewer("first"))


@pytest.fixture
def colleague(db):
    return Desk(new_reviewer("second"))


@pytest.fixture
def manager(admin_user):
    return Desk(admin_user)

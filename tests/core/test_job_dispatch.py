from types import SimpleNamespace

import pytest

from agl.core.jobs import dispatch


@pytest.fixture
def publish(monkeypatch):
    """Publishes a wake-up that is slow, and says if the broker seemed to be failing meanwhile."""
    monkeypatch.setattr(dispatch, "BROKER_PATIENCE_SECONDS", -1)
    monkeypatch.setattr(dispatch, "_unpublished_since", None)
    monkeypatch.setattr(dispatch, "_has_tried", False)

    def publish(error=None):
        seen = []

        def delay():
            seen.append(dispatch.is_broker_failing())
            if error:
                raise error

        tasks = {dispatch.RUN_JOB: SimpleNamespace(delay=delay)}
        monkeypatch.setattr(dispatch, "current_app", SimpleNamespace(tasks=tasks))
        dispatch._publish()
        return seen[0]

    return publish


def test_only_the_first_wake_up_may_be_slow(publish):
    assert [publish(), publish()] == [False, True]
    assert not dispatch.is_broker_failing()


def test_a_first_wake_up_that_fails_counts(publish):
    publish(ConnectionError())
    assert dispatch.is_broker_failing()

from types import SimpleNamespace

import pytest

from agl.core import caching


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(caching, "time", clock)
    return clock


@pytest.mark.parametrize(("seconds", "seen_meanwhile"), [(0.8, "first"), (1.1, "third")])
def test_others_use_the_old_value_during_a_reload_unless_it_has_expired(
    clock, seconds, seen_meanwhile
):
    values, seen = iter(["first", "second", "third"]), []

    @caching.ttl_cache
    def load(key):
        if (value := next(values)) == "second":
            seen.append(load(key))
        return value

    load("key")
    clock.now = seconds
    assert (load("key"), seen) == ("second", [seen_meanwhile])


def test_what_has_gone_is_forgotten_as_soon_as_that_is_known(clock):
    rows = {"key": "value"}
    load = caching.ttl_cache(rows.get)
    load("key")
    rows.clear()
    clock.now = 0.8
    assert [load("key"), load("key")] == [None, None]

"""The exact statements of the two requests that a table sends most."""

import pytest

from tests.companion.talk import statements, unexpiring_caches
from tests.rei.narration.builders import NARRATE, context
from tests.rei.online.builders import FLOP_DECISION, HAND, REI


@pytest.fixture(autouse=True)
def _caches_stay_warm():
    with unexpiring_caches():
        yield


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"call": 200, "nowMs": 2000}, {"SELECT": 1, "INSERT": 2, "UPDATE": 1}),
        ({"call": None, "event": "potUpdate"}, {"SELECT": 1, "UPDATE": 1}),
        ({"view": "why"}, {"SELECT": 1, "INSERT": 2}),
    ],
    ids=["spoken", "throttled", "chip"],
)
def test_a_live_narrations_query_count(api, changes, expected):
    api.post(NARRATE, context(playerId="ann"))
    assert statements(lambda: api.post(NARRATE, context(playerId="ann", **changes))) == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({}, {"SELECT": 1, "INSERT": 2}),
        ({"playerId": "ann"}, {"SELECT": 3, "INSERT": 2}),
    ],
    ids=["no player", "player"],
)
def test_a_replay_steps_query_count(api, query, expected):
    [hand] = api.post(f"{REI}/hands", HAND | {"playerId": "ann"})["hands"]
    step = f"{REI}/hands/{hand['id']}/steps/{FLOP_DECISION}"
    api.get(step, query)
    assert statements(lambda: api.get(step, query)) == expected

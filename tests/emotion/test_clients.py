"""Payloads as engines really write them, and payloads that nothing should accept."""

import json

import pytest

from emotion.models import Event
from tests.emotion.conftest import ANALYZE

CLEAN = "Multi-kill (3) (win streak: 5) (MVP!) (in combat)"


@pytest.mark.parametrize(
    "event",
    [
        {
            "type": "player.kill",
            "data": {"kill_count": 3, "is_legendary": False, "is_m_v_p": True, "win_streak": 5},
            "context": {"player_health": 85, "in_combat": True},
        },
        {
            "Type": "Player.Kill",
            "Data": {"KillCount": "3", "IsLegendary": "false", "MVP": "True", "WinStreak": "5"},
            "Context": {"PlayerHealth": "85.000000", "InCombat": "true", "Difficulty": ""},
            "PlayerId": "",
            "ForceMl": "false",
            "WaitMs": "0",
            "Timestamp": "0001.01.01-00.00.00",
        },
        {
            "type": " player.kill ",
            "data": {"killCount": 3.0, "isLegendary": 0.0, "mvp": 1.0, "winStreak": 5.0},
            "context": {"inCombat": 1},
            "wait_ms": 0.0,
            "timestamp": 0,
        },
        {
            "type": "player.kill",
            "data": {"killCount": 3, "mvp": True, "winStreak": 5, "inCombat": True, "level": None},
            "context": None,
            **dict.fromkeys(["player_id", "event_id", "timestamp", "text", "force_ml", "wait_ms"]),
        },
        {
            "type": "player.kill",
            "data": [],
            "context": {"killCount": 3, "mvp": True, "winStreak": 5, "inCombat": True},
        },
        {
            "type": "player.kill",
            "data": json.dumps({"killCount": 3, "mvp": True, "winStreak": 5, "inCombat": True}),
        },
    ],
    ids=["web", "unreal", "godot", "nulls", "swapped", "struct as a string"],
)
def test_each_engines_dialect_gives_the_clean_result(api, event):
    answer = api.post(ANALYZE, event)
    assert (answer["reasoning"], answer["warnings"]) == (CLEAN, [])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_a_byte_order_mark_or_wide_text_is_read(api, encoding):
    assert api.post(ANALYZE, '{"type": "player.victory"}'.encode(encoding))["emotion"] == "happy"


def test_the_content_type_does_not_matter(api):
    body = '{"type": "player.level_up"}'
    response = api.client.post(ANALYZE, body, "application/x-www-form-urlencoded")
    assert response.json()["reasoning"] == "Levelled up"


@pytest.mark.parametrize(
    "timestamp",
    [
        "2026-01-31T18:30:00Z",
        "2026-02-01T03:30:00+09:00",
        "2026-01-31 18:30:00",
        "2026-01-31T18:30:00.0000000Z",
        "2026.01.31-18.30.00",
        1769884200,
        1769884200000,
        "1769884200",
        1769884200.0,
    ],
)
def test_timestamps_are_read_in_every_common_form(api, send, timestamp):
    answer = send("kill", timestamp=timestamp)
    assert api.get(f"/api/v1/emotion/events/{answer['id']}")["timestamp"] == "2026-01-31T18:30:00Z"


def test_a_numeric_id_is_the_same_however_it_is_written(send):
    assert len({send("kill", player_id=n, event_id=n)["id"] for n in (42, 42.0, "42")}) == 1


@pytest.mark.parametrize(
    ("event", "named"),
    [
        ({"data": {"kilCount": 3}}, "killCount"),
        ({"data": {"legendary": True}}, "isLegendary"),
        ({"context": {"health": 5}}, "playerHealth"),
        ({"context": {"playerHealth": 450}}, "percentage"),
        ({"data": {"killCount": 1}, "context": {"killCount": 4}}, "1 was used"),
        ({"killCount": 3}, "Put it in data"),
        ({"playr_id": "p1"}, "player_id"),
        ({"context": {"playerHealth": 0.85}}, "percentage"),
        ({"timestamp": 123.5}, "time of arrival"),
        ({"type": "PLAYER_KILL"}, "player.kill"),
        ({"type": "victory"}, "player.victory"),
        ({"type": "player.acheivement"}, "player.achievement"),
    ],
)
def test_a_near_miss_is_named_in_the_warnings(api, event, named):
    [warning] = api.post(ANALYZE, {"type": "player.kill", **event})["warnings"]
    assert named in warning


def test_a_games_own_fields_draw_no_warning(send):
    assert send("kill", weapon="axe", dragonType="Air", killerName="x", map=[1])["warnings"] == []


@pytest.mark.parametrize("level", ["Dungeon_01", 1.2, {"name": "Caves"}])
def test_a_level_may_be_a_place_except_where_a_rule_needs_the_number(send, level):
    assert send("death", level=level)["warnings"] == []
    assert send("levelup", 400, level=level)["errors"][0]["attr"] == "data.level"


def test_a_duration_may_be_a_time_span(send):
    spans = ["02:00:00", "02:00:00.5000000", "1.00:00:00"]
    emotions = [send("sessionend", duration=span)["emotion"] for span in spans]
    assert emotions == ["neutral", "tired", "tired"]


def kill(data):
    return b'{"type": "player.kill", "data": %s}' % data


@pytest.mark.parametrize(
    ("body", "status", "attr", "cause"),
    [
        (kill(b'{"killCount": "lots"}'), 400, "data.killCount", "whole number"),
        (kill(b'{"killCount": 2.5}'), 400, "data.killCount", "2.5"),
        (kill(b'{"killCount": -1}'), 400, "data.killCount", "-1"),
        (kill(b'{"killCount": true}'), 400, "data.killCount", "True"),
        (kill(b'{"killCount": [3]}'), 400, "data.killCount", "[3]"),
        (kill(b'{"mvp": "maybe"}'), 400, "data.mvp", "true or false"),
        (kill(b'{"duration": "NaN"}'), 400, "data.duration", "NaN"),
        (kill(b'{"x": NaN}'), 400, "data.x", "NaN"),
        (kill(b'{"x": 1e999}'), 400, "data.x", "Infinity"),
        (kill(b'{"x": %s}' % (b"9" * 30)), 400, "data.x", "64 bits"),
        (kill(b'{"x": %s}' % (b"9" * 5000)), 400, None, "digits"),
        (kill(b'{"x": "a\\u0000"}'), 400, "data.x", "NUL"),
        (kill(b'{"\\ud800": 1}'), 400, "data", "surrogate"),
        (kill(b'"{\\"x\\": \\"\\\\u0000\\"}"'), 400, "data", "NUL"),
        (kill(b"[" * 20 + b"]" * 20), 400, "data" + ".0" * 15, "nested"),
        (kill(b"[" * 20_000 + b"]" * 20_000), 400, None, "nested"),
        (kill(b'{"x": "%s"}' % (b"a" * 70_000)), 413, None, "65,536"),
        (kill(b'{"x": "\xff"}'), 400, None, "UTF-8"),
        (kill(b"7"), 400, "data", "object"),
        (b'{"type": ', 400, None, "not valid JSON"),
        (b"[]", 400, None, "object"),
        (b"", 400, "type", "required"),
        (b'{"type": "a.b", "wait_ms": 10001}', 400, "wait_ms", "10000"),
        (b'{"type": "a.b", "timestamp": "noon"}', 400, "timestamp", "noon"),
        (b'{"type": "a.b", "timestamp": "9999-12-31T23:59:59-09:00"}', 400, "timestamp", "year"),
        (b'{"type": "a.b", "player_id": "a\\nb"}', 400, "player_id", "pattern"),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_bad_input_is_refused_with_its_cause(api, body, status, attr, cause):
    [error] = api.post(ANALYZE, body, status)["errors"]
    assert error["attr"] == attr
    assert cause in error["detail"]
    assert not Event.objects.exists()


@pytest.mark.parametrize("field", ["player_id", "event_id"])
def test_an_id_too_long_for_a_float_is_refused_and_kept_exact_as_an_integer(api, field):
    [error] = api.post(ANALYZE, {"type": "player.kill", field: 76561198000000123.0}, 400)["errors"]
    assert (error["attr"], "as a string" in error["detail"]) == (field, True)
    answer = api.post(ANALYZE, {"type": "player.kill", field: 76561198000000123})
    assert api.get(f"/api/v1/emotion/events/{answer['id']}")[field] == "76561198000000123"


@pytest.mark.parametrize(
    "timestamp",
    [
        1_769_884_200_000_000,
        1_769_884_200_000_000_000,
        1.7698842e18,
        "1769884200000000000",
        639_054_810_000_000_000,
        134_143_578_000_000_000,
    ],
)
def test_microseconds_nanoseconds_ticks_and_file_times_are_times(api, timestamp):
    answer = api.post(ANALYZE, {"type": "player.kill", "timestamp": timestamp})
    assert api.get(f"/api/v1/emotion/events/{answer['id']}")["timestamp"] == "2026-01-31T18:30:00Z"

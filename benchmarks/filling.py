"""Makes a database large, by copying rows that the product itself has written."""

EVENTS = 1_000_000
TURNS = 10_000


def _copy(site, table, where, times, changes):
    names = [
        name
        for (name,) in site.rows(
            f"SELECT column_name FROM information_schema.columns WHERE table_name = '{table}'"
        )
    ]
    columns = ", ".join(f'"{name}"' for name in names)
    values = ", ".join(changes.get(name, f'"{name}"') for name in names)
    site.rows(
        f"INSERT INTO {table} ({columns}) SELECT {values} "
        f"FROM (SELECT *, row_number() OVER () AS r FROM {table} WHERE {where}) AS source, "
        f"generate_series(1, {times}) AS n ORDER BY n, r"
    )


def _older_id(prefix):
    return f"('{prefix}' || lpad(to_hex(n), 14, '0') || lpad(to_hex(r), 16, '0'))::uuid"


def fill(site, web):
    """A million events of a thousand players, a tenth with no rule, and one long conversation."""
    types = ["player.kill", "player.death", "player.assist"] * 3 + ["game.ace"]
    events = [
        {"type": types[n % 10], "player_id": f"p{n % 10}-{n // 10}", "event_id": n}
        for n in range(1000)
    ]
    site.post(web, "/api/v1/emotion/batch", {"events": events})
    fresh = {"id": _older_id("00"), "event_id": "event_id || '-' || n"}
    _copy(site, "emotion_event", "true", EVENTS // len(events) - 1, fresh)
    site.rows(f"UPDATE core_usage SET cached = cached + {EVENTS - len(events)}")

    site.post(
        web, "/api/v1/companion/messages", {"player_id": "talker", "text": "Thank you, Mari!"}
    )
    later = {
        "id": _older_id("00"),
        "position": "position + 2 * n",
        "reply_to_id": "NULL",
        "line_key": "md5(line_key || n % 500)",
    }
    _copy(site, "companion_message", "true", TURNS - 1, later)
    site.rows(f"UPDATE companion_conversation SET line_count = {2 * TURNS}")
    site.rows("VACUUM ANALYZE")
    site.rows("CHECKPOINT")

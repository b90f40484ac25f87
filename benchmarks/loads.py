"""What the benchmarks send, and `wrk` to send it."""

import itertools
import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from companion.reader.examples import labelled_lines
from tests.support.samples import CHAT_LINES, rei_context
from tests.support.servers import program

SCRIPT = Path(__file__).with_name("load.lua")
BATCH_SIZE = 100
EVENTS = [
    {
        "type": "player.kill",
        "data": {"killCount": 3, "isLegendary": False, "mvp": True, "winStreak": 5},
        "context": {"playerHealth": 85, "playerLevel": 12, "inCombat": True},
    },
    {"type": "player.death", "data": {"deathStreak": 3}, "context": {"playerHealth": 15}},
    {"type": "player.assist", "data": {}, "context": {"inCombat": True}},
    {"type": "player.achievement", "data": {"rarity": "epic"}, "context": {}},
    {"type": "player.victory", "data": {"difficulty": "hard"}, "context": {"playerHealth": 60}},
]

_runs = itertools.count(1)


@dataclass(frozen=True)
class Load:
    name: str
    path: str
    bodies: list
    items: int = 1


@dataclass(frozen=True)
class Result:
    per_second: float
    median_ms: float
    p99_ms: float


def _batch(extra):
    return {"events": [EVENTS[n % len(EVENTS)] | extra(n) for n in range(BATCH_SIZE)]}


BASELINE = Load("Baseline", "/analyze", EVENTS)
SINGLE = Load("Single events", "/api/v1/emotion/analyze", EVENTS)
NAMED_SINGLE = Load(
    "Single events with ids",
    SINGLE.path,
    [event | {"player_id": "p@P@", "event_id": "@N@"} for event in EVENTS],
)
BATCH = Load("Batches of 100", "/api/v1/emotion/batch", [_batch(lambda n: {})], BATCH_SIZE)
NAMED_BATCH = Load(
    "Batches of 100 with ids",
    "/api/v1/emotion/batch",
    [_batch(lambda n: {"player_id": f"p@G@-{n}", "event_id": f"@N@-{n}"})],
    BATCH_SIZE,
)
# No two are alike, so the rules run for each.
UNCACHED = Load(
    "Uncached", SINGLE.path, [{"type": "player.sessionend", "data": {"duration": "@N@"}}]
)
STATS = Load("/stats", "/stats", [])
TURNS = Load(
    "Companion turns",
    "/api/v1/companion/messages",
    [{"player_id": "c@P@", "text": text, "wait_ms": 0} for text in CHAT_LINES],
)
ONE_CONVERSATION = Load(
    "Turns in one conversation",
    TURNS.path,
    [body | {"player_id": "talker"} for body in TURNS.bodies],
)
# A chip, which unlike an unasked line is never throttled into silence.
NARRATIONS = Load(
    "REI narrations", "/api/v1/rei/narrate", [rei_context(playerId="r@P@", view="why")]
)
# Each is a new hand, so each decision is spoken and logged.
DECISIONS = Load("A live decision", NARRATIONS.path, [rei_context(playerId="r@P@", handId="@N@")])
READINGS = Load(
    "Reading a line", "/api/v1/companion/analyze", [{"text": text} for text in CHAT_LINES]
)
# Varied Japanese pages in the tokenizer's dictionary, which a few lines would not.
VARIED_READINGS = Load(
    "Reading varied lines",
    READINGS.path,
    [{"text": line.text} for line in labelled_lines("examples")[::-5]],
)


def drive(load, url, key, seconds, connections=16):
    with tempfile.NamedTemporaryFile("w") as bodies:
        bodies.writelines(json.dumps(body) + "\n" for body in load.bodies)
        bodies.flush()
        options = ["-t1", f"-c{connections}", f"-d{seconds}s", "--timeout", "20s", "-s", SCRIPT]
        command = [program("wrk"), *options, "-H", f"X-API-Key: {key}", url + load.path]
        output = subprocess.check_output(
            [*command, "--", bodies.name, f"{next(_runs)}0"], text=True
        )
    rate, median, p99, errors = output.rpartition("RESULT")[2].split()
    if int(errors):
        raise RuntimeError(f"{load.name}: {errors} requests failed\n{output}")
    return Result(float(rate) * load.items, float(median), float(p99))

"""Imports, analyses and opens a review of 10,000 six-handed hands, on a real server.

AGL_CORPORA=/path/to/corpora python -m benchmarks.rei_review [--hands N]
"""

import os
import re
import statistics
import time
from argparse import ArgumentParser
from itertools import cycle, islice
from pathlib import Path

from benchmarks.stack import site_on_each_database
from tests.support.deployment import HttpApi, call

REVIEW = "/api/v1/rei/players/ann/review"
OPENINGS = 5


def history(count):
    """The Pluribus training hands, repeated under new numbers if there are too few."""
    folder = Path(os.environ["AGL_CORPORA"]) / "hands/pluribus-training"
    text = "".join(path.read_text() for path in sorted(folder.glob("*.phhs")))
    hands = re.split(r"(?m)^\[\d+\]\n", re.sub(r"(?m)^hand = .*\n", "", text))[1:]
    return "".join(f"[{n}]\n{hand}" for n, hand in enumerate(islice(cycle(hands), count)))


def seconds(act):
    started = time.perf_counter()
    act()
    return time.perf_counter() - started


def measure(site, file):
    site.run("migrate")
    key, web = site.create_key(), site.serve()
    api, events = HttpApi(key, web.url), []

    def upload():
        url, form = f"{web.url}/api/v1/rei/hands", {"playerId": "ann", "hero": "Pluribus"}
        call("POST", url, key, timeout=900, files={"file": file}, data=form).raise_for_status()

    def event():
        api.post("/api/v1/emotion/analyze", {"type": "player.kill", "player_id": "bob"})

    def analyse():
        while api.get(REVIEW)["analysis"]["status"] == "pending":
            events.append(seconds(event))

    importing, analysing = seconds(upload), seconds(analyse)
    opening = statistics.median(seconds(lambda: api.get(REVIEW)) for _ in range(OPENINGS))
    meanwhile = statistics.median(events or [0]) * 1000
    return f"{importing:.0f} s | {analysing:.0f} s | {meanwhile:.0f} ms | {opening:.2f} s"


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--hands", type=int, default=10_000)
    file = history(parser.parse_args().hands)
    print("| Database | Import | Analysis | An event meanwhile | Opening (target 2 s) |")
    print("|---|---|---|---|---|")
    for name, site in site_on_each_database():
        print(f"| {name} | {measure(site, file)} |", flush=True)


if __name__ == "__main__":
    main()

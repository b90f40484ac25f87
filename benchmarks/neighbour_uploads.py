"""How long another game's events take while one player token sends 100 uploads at once.

python -m benchmarks.neighbour_uploads [--uploads N] [--hands N]
"""

import statistics
import tempfile
import time
from argparse import ArgumentParser
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from tests.rei.hands.cardroom import printed_file
from tests.support.deployment import Deployment, HttpApi, call
from tests.support.servers import Postgres


def measure(site, uploads, file):
    site.run("migrate")
    key, other_key = site.create_key("poker"), site.create_key("other")
    web = site.serve()
    token = HttpApi(key, web.url).post("/api/v1/players/ann/token")["token"]
    neighbour = HttpApi(other_key, web.url)

    def upload(_):
        url = f"{web.url}/api/v1/rei/hands"
        return call("POST", url, token, timeout=300, files={"file": file}).status_code

    def event_seconds():
        started = time.perf_counter()
        neighbour.post("/api/v1/emotion/analyze", {"type": "player.kill", "player_id": "bob"})
        return time.perf_counter() - started

    event_seconds()
    with ThreadPoolExecutor(uploads) as threads:
        sent = [threads.submit(upload, number) for number in range(uploads)]
        times = [event_seconds()]
        while not all(each.done() for each in sent):
            time.sleep(0.05)
            times.append(event_seconds())
    statuses = dict(Counter(each.result() for each in sent))
    return f"{statistics.median(times) * 1000:.0f} ms | {max(times) * 1000:.0f} ms | {statuses}"


def main():
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--uploads", type=int, default=100)
    parser.add_argument("--hands", type=int, default=200, help="in each upload")
    options = parser.parse_args()
    file = printed_file(options.hands)
    print("| Database | Median event | Slowest (target 1 s) | Uploads |\n|---|---|---|---|")
    with Postgres() as postgres:
        for name, url in {"SQLite": "", "Postgres": postgres.url()}.items():
            with (
                tempfile.TemporaryDirectory() as folder,
                Deployment(folder, DATABASE_URL=url) as site,
            ):
                print(f"| {name} | {measure(site, options.uploads, file)} |", flush=True)


if __name__ == "__main__":
    main()

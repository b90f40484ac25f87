"""Each measure yields rows of (what, figure, target)."""

import re
import threading
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import count
from statistics import median

import requests

from benchmarks import filling, loads, stream
from benchmarks.loads import drive
from benchmarks.stack import resident_megabytes
from tests.rei.hands.cardroom import printed_file
from tests.support.claude import Reply
from tests.support.deployment import call

SOCKET = "Single events with ids over the socket"
TARGETS = {SOCKET: "≥ 1×", loads.BATCH.name: "≥ 3×"}
WAITING_CLIENTS = 24
CALL_SECONDS = 5
JOBS = HANDS = 1000
STAFF_PAGES = [
    "/admin/",
    "/admin/budget/",
    "/admin/emotion/event/",
    "/admin/emotion/event/?q=p3-7",
    "/admin/emotion/event/?q=no-such-thing",
    "/admin/emotion/event/?emotion=angry&method__exact=rule",
    "/admin/emotion/unknown/",
    "/admin/core/player/1/change/",
]


def interleaved(runs, rounds):
    """Each run's median. They take turns, so that a slow minute affects them all alike."""
    figures = defaultdict(list)
    for _ in range(rounds):
        for name, run in runs.items():
            figures[name].append(run())
    return {name: median(values) for name, values in figures.items()}


def rate_of(load, url, site, seconds, connections=16, *, emptied=False, drive=drive):
    def run():
        if emptied:  # or one run would pay for vacuuming and checkpointing what the last one wrote
            site.rows("TRUNCATE emotion_event CASCADE")
        site.rows("CHECKPOINT")
        rate = drive(load, url, site.key, seconds, connections).per_second
        time.sleep(0.5)  # for the requests that were in flight
        return rate

    drive(load, url, site.key, 2, connections)  # warm up
    return run


def throughput(stack, options):
    with stack.site() as site, stack.baseline() as baseline, ExitStack() as others:
        web = site.serve()
        rate = partial(rate_of, seconds=options.seconds, emptied=True)
        runs = {loads.BASELINE.name: rate(loads.BASELINE, baseline, site)}
        runs[SOCKET] = rate(loads.NAMED_SINGLE, web.url, site, connections=256, drive=stream.drive)
        for load in (loads.SINGLE, loads.NAMED_SINGLE, loads.BATCH, loads.NAMED_BATCH):
            runs[load.name] = rate(load, web.url, site)
        if options.against:
            other = others.enter_context(stack.site(command=[options.against]))
            runs["Single events, the other version"] = rate(loads.SINGLE, other.serve().url, other)
        rates = interleaved(runs, options.rounds)
        baseline_rate = rates.pop(loads.BASELINE.name)
        yield "Baseline, requests a second", f"{baseline_rate:,.0f}", ""
        for name, each in rates.items():
            figure = f"{each:,.0f} ({each / baseline_rate:.2f}×)"
            yield f"{name}, events a second", figure, TARGETS.get(name, "")

        def median_ms(send):
            return send(loads.NAMED_SINGLE, web.url, site.key, options.seconds, 1).median_ms

        runs = {"HTTP": partial(median_ms, drive), "the socket": partial(median_ms, stream.drive)}
        for name, milliseconds in interleaved(runs, options.rounds).items():
            yield f"One event at a time over {name}, median ms", f"{milliseconds:.2f}", ""

        site.rows("TRUNCATE emotion_event CASCADE")
        for load in (loads.UNCACHED, loads.SINGLE):
            drive(load, web.url, site.key, options.seconds)
        p99 = "percentile_cont(0.99) WITHIN GROUP (ORDER BY latency_ms)"
        latencies = dict(site.rows(f"SELECT method, {p99} FROM emotion_event GROUP BY 1"))
        for method, target in [("rule", "< 5"), ("cached", "< 1")]:
            yield f"latency_ms at p99, {method}", f"{latencies[method]:.2f}", target


def slow_model(stack, options):
    stack.model.default = Reply(delay=CALL_SECONDS)
    with stack.site(with_model=True) as site:
        web, numbers = site.serve(), count()
        site.worker("--concurrency", str(WAITING_CLIENTS))

        def local_p99():
            return drive(loads.UNCACHED, web.url, site.key, 2 * CALL_SECONDS, 4).p99_ms

        def keep_waiting(stop, first_pause):
            stop.wait(first_pause)
            while not stop.is_set():
                event = {"type": f"game.novel{next(numbers)}", "wait_ms": 10_000}
                assert site.post(web, loads.SINGLE.path, event)["method"] == "ml"

        def beside_waiting_clients(spread_seconds):
            stop = threading.Event()
            pauses = [spread_seconds * n / WAITING_CLIENTS for n in range(WAITING_CLIENTS)]
            with ThreadPoolExecutor(WAITING_CLIENTS) as clients:
                waits = [clients.submit(keep_waiting, stop, pause) for pause in pauses]
                time.sleep(spread_seconds)
                p99 = local_p99()
                stop.set()
            assert not any(wait.exception() for wait in waits)
            return p99

        local_p99()
        runs = {
            "quiet": local_p99,
            "asking in turn": partial(beside_waiting_clients, CALL_SECONDS),
            "all asking at once": partial(beside_waiting_clients, 0),
        }
        p99s = interleaved(runs, options.rounds)
        quiet = p99s.pop("quiet")
        for how, p99 in p99s.items():
            yield (
                f"Local p99 in ms, beside {WAITING_CLIENTS} clients of a slow model, {how}",
                f"{p99:.1f} against {quiet:.1f} ({p99 / quiet:.2f}×)",
                "≤ 2×",
            )
    stack.model.default = Reply()


def large_database(stack, options):
    with stack.site() as empty, stack.site() as large:
        webs = {site: site.serve() for site in (empty, large)}
        filling.fill(large, webs[large])
        yield from _staff_pages(webs[large])
        for load in (
            loads.STATS,
            loads.ONE_CONVERSATION,
            loads.SINGLE,
            loads.BATCH,
            loads.NAMED_BATCH,
        ):
            connections = 1 if load is loads.ONE_CONVERSATION else 16
            runs = {
                site: rate_of(
                    load, web.url, site, options.seconds, connections, emptied=site is empty
                )
                for site, web in webs.items()
            }
            rates = interleaved(runs, options.rounds)
            share = rates[large] / rates[empty]
            figure = f"{rates[large]:,.0f} against {rates[empty]:,.0f} ({share:.0%})"
            yield f"{load.name} a second, large against empty", figure, "≥ 80%"


def _staff_pages(web):
    with requests.Session() as browser:
        browser.trust_env = False
        browser.get(f"{web.url}/admin/login/")
        login = {
            "username": "admin",
            "password": re.search(r"Password: +(\S+)", web.output)[1],
            "csrfmiddlewaretoken": browser.cookies["csrftoken"],
        }
        browser.post(f"{web.url}/admin/login/", login)
        for path in STAFF_PAGES:
            pages = [browser.get(web.url + path, allow_redirects=False) for _ in range(3)]
            assert {page.status_code for page in pages} == {200}
            seconds = median(page.elapsed.total_seconds() for page in pages)
            yield f"{path} in seconds, large", f"{seconds:.2f}", "< 1"


def other_apps(stack, options):
    with stack.site() as site:
        webs = {workers: site.serve("--workers", str(workers)) for workers in (1, 2)}
        runs = {
            (load.name, workers): rate_of(load, web.url, site, options.seconds)
            for load in (loads.TURNS, loads.NARRATIONS)
            for workers, web in webs.items()
        }
        for (name, workers), rate in interleaved(runs, options.rounds).items():
            yield f"{name} a second, {workers} web process(es)", f"{rate:,.0f}", ""


def one_at_a_time(stack, options):
    with stack.site() as site:
        web = site.serve()
        for load in (loads.READINGS, loads.DECISIONS):
            drive(load, web.url, site.key, 3, 1)  # warm up
            milliseconds = drive(load, web.url, site.key, options.seconds, 1).median_ms
            yield f"{load.name} over HTTP, median ms", f"{milliseconds:.1f}", "< 5"
        history = printed_file(HANDS)
        upload = call("POST", f"{web.url}/api/v1/rei/hands", site.key, files={"file": history})
        assert len(upload.json()["hands"]) == HANDS
        yield (
            f"Importing {HANDS:,} hands, in seconds",
            f"{upload.elapsed.total_seconds():.1f}",
            "< 10",
        )


def jobs(stack, options):
    for workers in (1, 2):
        with stack.site(with_model=True) as site:
            web = site.serve()
            for _ in range(workers):
                site.worker()
            drive(loads.UNCACHED, web.url, site.key, 10)  # room under the ML share
            events = [{"type": f"game.novel{n}"} for n in range(JOBS)]
            site.post(web, loads.BATCH.path, {"events": events})
            site.wait_for_jobs()
            [(done, span)] = site.rows(
                "SELECT count(*), max(finished_at) - min(finished_at) FROM core_job"
            )
            yield f"Jobs a second, {workers} worker(s)", f"{done / span.total_seconds():,.0f}", ""


def start(stack, options):
    with stack.site() as site:

        def to_first_answer():
            started = time.monotonic()
            web = site.serve()
            site.post(web, loads.SINGLE.path, loads.EVENTS[0])
            seconds = time.monotonic() - started
            web.kill()
            return seconds

        seconds = interleaved({"start": to_first_answer}, options.rounds)["start"]
        yield "Start to first answer, in seconds", f"{seconds:.1f}", "< 5"


def soak(stack, options):
    mix = [loads.SINGLE, loads.UNCACHED, loads.NAMED_BATCH, loads.TURNS, loads.NARRATIONS]
    mix.append(loads.VARIED_READINGS)
    with stack.site() as site:
        web = site.serve()
        samples, deadline = [], time.monotonic() + 60 * options.soak_minutes
        while time.monotonic() < deadline:
            for load in mix:
                drive(load, web.url, site.key, 4)
            samples.append(resident_megabytes(web))
        resident, own = zip(*samples, strict=True)
        yield "Resident MB at most", f"{max(resident):.0f}", "< 600"
        figure = ", ".join(f"{own[round(n * (len(own) - 1) / 4)]:.0f}" for n in range(5))
        yield f"Its MB not from files, through {options.soak_minutes:g} minutes", figure, "flat"


MEASURES = {
    measure.__name__: measure
    for measure in (
        throughput,
        slow_model,
        large_database,
        other_apps,
        one_at_a_time,
        jobs,
        start,
        soak,
    )
}

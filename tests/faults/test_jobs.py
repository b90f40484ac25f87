"""The job system and the budget, with real workers, Redis and Postgres."""

import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from celery import Celery

from agl.core.jobs.dispatch import RUN_JOB
from tests.support.claude import Reply
from tests.support.servers import eventually

pytestmark = pytest.mark.slow

ANALYZE = "/api/v1/emotion/analyze"


def refinement(site, web, answer):
    return site.get(web, f"/api/v1/emotion/events/{answer['id']}")["refinement"]["status"]


def test_fifty_requests_from_two_processes_never_spend_past_the_limit(site, model):
    model.default = Reply(input_tokens=1000, output_tokens=200, delay=0.3)
    site.run("budget", "set", "--game", "arena", "--feature", "emotion", "--usd", "0.0012")
    webs = [site.serve(), site.serve()]
    site.worker(), site.worker()
    assert site.count("llm_budgetday") == 0

    def send(number):
        event = {"type": f"game.novel{number}", "force_ml": True, "wait_ms": 10_000}
        return site.post(webs[number % 2], ANALYZE, event)

    with ThreadPoolExecutor(50) as threads:
        list(threads.map(send, range(50)))
    site.wait_for_jobs()

    [(calls, spent)] = site.rows("SELECT count(*), sum(cost) FROM llm_costentry")
    assert 2 <= calls == len(model.requests) <= 6
    assert spent <= 1_200_000
    assert site.count("emotion_event WHERE fallback_reason <> ''") == 50 - calls
    assert site.get(webs[0], "/stats")["cost"]["total_cost"] == int(spent) / 1e9
    site.run("audit")


def test_a_job_delivered_twice_makes_one_call_and_one_entry(site, model, redis):
    model.default = Reply(delay=1)
    web = site.serve()
    site.worker(), site.worker()
    site.post(web, ANALYZE, {"type": "game.ace"})
    [(job_id,)] = site.rows("SELECT id::text FROM core_job")
    with Celery(broker=redis.url, set_as_current=False) as sender:
        for moment in (lambda: True, lambda: model.requests, lambda: site.count("llm_costentry")):
            eventually(moment)
            for _ in range(3):
                sender.send_task(RUN_JOB, [job_id])
    # The queue is first in, first out, so this is answered after all of the copies.
    assert site.post(web, ANALYZE, {"type": "game.last", "wait_ms": 10_000})["method"] == "ml"
    assert len(model.requests) == site.count("llm_costentry") == 2


def test_a_worker_killed_mid_call_loses_no_job_and_leaks_no_reservation(site, model):
    model.queue(Reply(delay=60))
    web, doomed = site.serve(), site.worker()
    answer = site.post(web, ANALYZE, {"type": "game.ace"})
    eventually(lambda: model.requests)
    doomed.kill()
    assert site.count("llm_reservation") == 1

    site.worker()
    site.wait_for_jobs()
    assert refinement(site, web, answer) == "done"
    assert sorted(site.rows("SELECT outcome FROM llm_costentry")) == [("lost",), ("ok",)]
    assert site.rows("SELECT reserved FROM llm_budgetday") == [(0,)]
    site.run("audit")


def test_without_redis_answers_come_and_the_jobs_finish_when_it_is_back(site, redis):
    web = site.serve()

    def send(name, wait_ms=0):
        # The fault lasts until this returns, so a request that needed Redis would time out.
        answer = site.post(web, ANALYZE, {"type": f"game.{name}", "wait_ms": wait_ms}, timeout=2.5)
        assert (answer["method"], answer["refinement"]) == ("rule", {"status": "pending"})

    send("emptied")
    eventually(redis.size)
    redis.empty()
    site.worker()
    site.wait_for_jobs()
    for fault, recovery in [(redis.stop, redis.start), (redis.freeze, redis.thaw)]:
        fault()
        for number in range(3):
            send(f"{fault.__name__}{number}", wait_ms=number * 5000)
        recovery()
        site.wait_for_jobs()
    assert site.count("emotion_event WHERE method = 'ml'") == site.count("llm_costentry") == 7


def test_a_polite_stop_finishes_the_work_in_hand(site, model):
    model.default = Reply(delay=2)
    web, worker = site.serve(), site.worker()
    site.post(web, ANALYZE, {"type": "game.first"})  # or the worker's start would use up the wait
    site.wait_for_jobs()
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(site.post, web, ANALYZE, {"type": "game.ace", "wait_ms": 10_000})
        eventually(lambda: len(model.requests) == 2)
        for process in (web, worker):
            process.popen.send_signal(signal.SIGTERM)
        assert waiting.result()["method"] == "ml"
    assert [process.popen.wait(60) for process in (web, worker)] == [0, 0]

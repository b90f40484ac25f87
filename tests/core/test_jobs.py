import threading
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from agl.core import jobs, players
from agl.core.jobs import lifecycle, waiting
from agl.core.models import Game, Job
from tests.support.api import at_once
from tests.support.servers import eventually


@pytest.fixture
def ended():
    return []


@pytest.fixture
def new_job(game, ended, monkeypatch):
    def new_job(run):
        monkeypatch.setitem(
            jobs.kinds, "test", jobs.Kind(run, lambda job: ended.append(job.status))
        )
        return Job.objects.create(game=game, kind="test")

    return new_job


def test_a_job_delivered_many_times_at_once_runs_once(transactional_db, new_job, ended):
    runs = []
    job = new_job(runs.append)
    at_once(jobs.run, [str(job.pk)] * 6)
    assert (len(runs), ended) == (1, ["done"])


def test_a_worker_that_lost_its_lease_cannot_end_the_job(new_job, ended):
    def run(job):
        if job.attempts == 1:
            with time_machine.travel(job.due_at + timedelta(seconds=1)):
                jobs.run(str(job.pk))
        return job.attempts

    jobs.run(str(new_job(run).pk))
    assert (Job.objects.get().result, ended) == (2, ["done"])


def test_a_jobs_end_is_logged_without_its_result(transactional_db, new_job, caplog):
    caplog.set_level("INFO", "agl")
    job = new_job(lambda job: "a player's words")
    jobs.run(str(job.pk))
    ending = {"job_id": job.pk, "kind": "test", "status": "done", "failure": "", "attempts": 1}
    assert [record.fields for record in caplog.records] == [ending]


def test_a_crash_fails_the_job(new_job, ended):
    jobs.run(str(new_job(lambda job: 1 / 0).pk))
    assert (Job.objects.get().failure, ended) == ("error", ["failed"])


def test_a_job_that_keeps_killing_its_workers_is_given_up(new_job, ended):
    job = new_job(pytest.fail)
    Job.objects.update(attempts=lifecycle.MAX_ATTEMPTS)
    jobs.run(str(job.pk))
    assert (Job.objects.get().failure, ended) == ("abandoned", ["failed"])


def test_the_sweep_sends_a_lost_job_again_but_not_too_often(new_job, monkeypatch):
    woken = []
    monkeypatch.setattr(lifecycle, "wake", lambda: woken.append(True))
    new_job(pytest.fail)
    with time_machine.travel(timezone.now() + timedelta(seconds=6), tick=False):
        jobs.sweep()
        jobs.sweep()
    assert woken == [True]


def test_no_request_waits_once_too_many_threads_do(new_job, monkeypatch, django_assert_num_queries):
    job = new_job(pytest.fail)
    monkeypatch.setattr(waiting, "_waiting_threads", threading.Semaphore(0))
    with django_assert_num_queries(0):
        jobs.wait([job.pk], 10_000)


def enqueue_for(game, player_id, number=1):
    player = players.get_or_create(game, player_id)
    for _ in range(number):
        jobs.enqueue(Job(game=game, player=player, kind="test"))


def test_games_take_turns_and_so_do_their_players(game, monkeypatch):
    order = []
    monkeypatch.setitem(jobs.kinds, "test", jobs.Kind(lambda job: order.append(str(job.player))))
    monkeypatch.setattr(lifecycle, "wake", lambda: None)
    enqueue_for(game, "flood", 6)
    enqueue_for(game, "quiet")
    enqueue_for(Game.objects.create(slug="rival"), "rival", 2)
    for _ in range(10):
        jobs.run_next()
    assert sorted(order[:4]) == ["flood", "quiet", "rival", "rival"]
    assert order[4:] == ["flood"] * 5


def test_a_players_slow_jobs_leave_threads_for_others(transactional_db, game, monkeypatch):
    started, go_on = [], threading.Event()

    def run(job):
        started.append(str(job.player))
        return started[-1] != "flood" or go_on.wait(60)

    monkeypatch.setitem(jobs.kinds, "test", jobs.Kind(run))
    enqueue_for(game, "flood", 20)
    eventually(lambda: len(started) >= 4)
    enqueue_for(game, "quiet")
    eventually(lambda: "quiet" in started)
    assert started.count("flood") == 4
    go_on.set()
    eventually(lambda: Job.objects.filter(status="done").count() == 21)  # with no sweep

from celery import shared_task

from agl.core import erasure, jobs, retention, throttle
from agl.core.background import every
from agl.core.jobs.dispatch import RUN_JOB


@shared_task(name=RUN_JOB)
def run_job(*ignored: str) -> None:
    """Messages that release 0.1 left in the broker name a job."""
    jobs.run_next()


@every(seconds=2)
@shared_task
def sweep_jobs() -> None:
    jobs.sweep()


@every(seconds=5)
@shared_task
def resume_erasures() -> None:
    erasure.resume_interrupted()


@every(seconds=60)
@shared_task
def prune() -> None:
    throttle.delete_ended_windows()
    retention.prune()

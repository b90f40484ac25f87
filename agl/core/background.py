"""The threads beside a web process or a worker: warm-up and the periodic tasks."""

import gc
import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from celery import Task
from django.db import InterfaceError, OperationalError, connections

from agl.core import registry

logger = logging.getLogger(__name__)

YOUNG_OBJECTS = 20_000  # more than a batch makes, so that it is not collected midway

PeriodicTask = TypeVar("PeriodicTask", bound="Task[[], Any]")

schedule: dict["Task[[], Any]", float] = {}


def every(seconds: float) -> Callable[[PeriodicTask], PeriodicTask]:
    """Run a Celery task on a timer in each process that runs jobs, so it must bear overlap.

    Not through the broker: the sweep matters most when Redis is down or the queue is long.
    """

    def add(task: PeriodicTask) -> PeriodicTask:
        schedule[task] = seconds
        return task

    return add


@contextmanager
def own_thread(name: str) -> Iterator[None]:
    """Outside a request, nothing else logs an error or closes the thread's connection."""
    try:
        yield
    except (InterfaceError, OperationalError) as error:
        logger.warning("%s could not use the database: %s", name, error)
    except Exception:
        logger.exception("%s failed", name)
    finally:
        connections.close_all()


def start_background_work(*, runs_jobs: bool) -> None:
    # Not a daemon: exiting while it is inside the tokenizer's native code aborts the process.
    threading.Thread(target=_warm_up, name="warm-up", daemon=False).start()
    if runs_jobs:
        for task, seconds in schedule.items():
            threading.Thread(
                target=_repeat, args=(task, seconds), name=task.name, daemon=True
            ).start()


def _warm_up() -> None:
    for name, warm_up in registry.warm_ups.items():
        with own_thread(f"Warming up {name}"):
            warm_up()
    # All of that lives as long as the process, so the collector need not walk it again.
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)


def _repeat(task: "Task[[], Any]", seconds: float) -> None:
    while True:
        with own_thread(task.name):
            task()
        time.sleep(seconds)

from typing import Any

from django.conf import settings
from django.core.management.base import CommandError, CommandParser

from agl.core.background import start_background_work
from agl.core.management.base import DatabaseCommand
from agl.site.celery import app


class Command(DatabaseCommand):
    help = "Run the Celery worker and the periodic tasks."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--concurrency", type=int, default=settings.AGL_JOB_THREADS, help="jobs at once"
        )

    def handle(self, *args: Any, concurrency: int, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError("Set REDIS_URL. Without Redis, `agl serve` runs the jobs itself.")
        start_background_work(runs_jobs=True)
        self.stdout.write(f"Running up to {concurrency} jobs at once")
        self.stdout.flush()
        app.worker_main(
            [
                "--quiet",
                "worker",
                "--pool=threads",  # jobs wait on the network
                f"--concurrency={concurrency}",
                "--prefetch-multiplier=0",  # a full prefetch window stalls a thread pool
                "--without-gossip",
                "--without-mingle",
                "--without-heartbeat",
            ]
        )

import logging
from pathlib import Path
from typing import Any

from celery.signals import worker_ready
from django.conf import settings
from django.core.management.base import CommandError, CommandParser

from agl.core.background import start_background_work
from agl.core.management.base import DatabaseCommand
from agl.llm import gateway, provider
from agl.site.celery import app
from agl.site.database.pooling import keep_connections

HEARTBEAT_SECONDS = 2


class Command(DatabaseCommand):
    help = "Run the Celery worker and the periodic tasks."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--concurrency", type=int, default=settings.AGL_JOB_THREADS, help="jobs at once"
        )
        parser.add_argument(
            "--heartbeat-file", type=Path, help="touched every few seconds, for a health check"
        )

    def handle(
        self, *args: Any, concurrency: int, heartbeat_file: Path | None, **options: Any
    ) -> None:
        if not settings.REDIS_URL:
            raise CommandError("Set REDIS_URL. Without Redis, `agl serve` runs the jobs itself.")
        if concurrency < 1:
            raise CommandError("--concurrency must be 1 or more.")
        logging.captureWarnings(True)  # Celery's, which would break the log's one object a line
        if heartbeat_file:
            # On Celery's own timer, which stops if the consumer hangs.
            def start_beating(sender: Any, **kwargs: Any) -> None:
                sender.controller.timer.call_repeatedly(HEARTBEAT_SECONDS, heartbeat_file.touch)

            worker_ready.connect(start_beating, weak=False)
        if provider.is_configured():
            gateway.load_sdk()  # before any job is claimed, or its lease would pay for the import
        # Checked, since a connection that died during a call would lose an answer that is paid for.
        keep_connections(check_before_use=True)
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

"""Prepares the text encoder beside a running server."""

import multiprocessing
from contextlib import suppress
from functools import cache
from pathlib import Path

from django.conf import settings

from agl.text.encoder import files

RETRY_SECONDS = 600


def configured_source() -> Path | None:
    return Path(settings.AGL_ENCODER_SOURCE).expanduser() if settings.AGL_ENCODER_SOURCE else None


def prepare_in_background() -> None:
    """In a process of its own, so that the server neither waits nor keeps the memory."""
    if settings.AGL_ENCODER_DOWNLOAD and not files.prepared().is_dir():
        multiprocessing.get_context("spawn").Process(
            target=_keep_trying, args=[configured_source()], daemon=True
        ).start()


def _keep_trying(source: Path | None) -> None:
    # Imported here, so that the server does not load the hub's client and the converter.
    from agl.text.encoder.preparation import PreparationError, prepare  # noqa: PLC0415

    @cache  # each message is printed once
    def say(message: str) -> None:
        print(f"Text encoder: {message}", flush=True)

    say("preparing it in the background. Simpler readers serve until it is ready.")
    server = multiprocessing.parent_process()
    with suppress(KeyboardInterrupt):
        while server and server.is_alive():
            try:
                prepare(source, lambda step, done: say(f"{step}, {int(done * 5) * 20}%"))
            except PreparationError as error:
                say(f"{error} Trying again every {RETRY_SECONDS // 60} minutes.")
                server.join(RETRY_SECONDS)
            else:
                say("ready.")
                return

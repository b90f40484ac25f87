"""The web process. `agl serve` loads it, and so can any WSGI server."""

import os
from collections.abc import Iterable
from contextlib import closing
from typing import cast
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse

from agl.core.background import start_background_work

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "agl.site.settings")

POOL_WAIT_SECONDS = 0.5

database = settings.DATABASES["default"]
if database["ENGINE"].endswith("postgres"):
    # Here and not in the settings: commands and workers have no use for a pool's threads.
    database["OPTIONS"]["pool"] = {
        "min_size": 2,
        "max_size": settings.AGL_DATABASE_POOL_SIZE,
        "timeout": POOL_WAIT_SECONDS,
        "reconnect_timeout": POOL_WAIT_SECONDS,
    }
else:
    database["CONN_MAX_AGE"] = None  # opening SQLite costs more than answering does

django_application = get_wsgi_application()


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    response = django_application(environ, start_response)
    if not isinstance(response, HttpResponse):
        return cast(Iterable[bytes], response)
    # Granian sends a list at once, but streams anything else, which is a tenth slower.
    with closing(response):
        return [response.content]


start_background_work(runs_jobs=not settings.REDIS_URL)

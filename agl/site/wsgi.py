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
from agl.site.database.pooling import keep_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "agl.site.settings")

django_application = get_wsgi_application()
keep_connections()


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    response = django_application(environ, start_response)
    if not isinstance(response, HttpResponse):
        return cast(Iterable[bytes], response)
    # Granian sends a list at once, but streams anything else, which is a tenth slower.
    with closing(response):
        return [response.content]


start_background_work(runs_jobs=not settings.REDIS_URL)

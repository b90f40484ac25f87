"""The web process. `agl serve` loads it, and so can any WSGI server."""

import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application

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

application = get_wsgi_application()
start_background_work(runs_jobs=not settings.REDIS_URL)

"""Every route but the socket, for any WSGI server."""

import os

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from agl.core.background import start_background_work
from agl.site.database.pooling import keep_connections

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "agl.site.settings")

application = get_wsgi_application()
keep_connections()
start_background_work(runs_jobs=not settings.REDIS_URL)

"""The real settings, cut off from the developer's own data, Redis and model key."""

import atexit
import os
import shutil
import tempfile

scratch = tempfile.mkdtemp(prefix="agl-tests-")
atexit.register(shutil.rmtree, scratch, ignore_errors=True)
os.environ.update(
    AGL_DATA_DIR=scratch,
    AGL_ANONYMOUS_GAME="",
    AGL_ANTHROPIC_API_KEY="",
    AGL_OPENAI_API_KEY="",
    AGL_OPENAI_BASE_URL="",
    AGL_ANTHROPIC_BASE_URL="http://127.0.0.1:9",
    AGL_ENCODER_DIR="",  # only the `encoder` fixture turns it on
    AGL_REVIEW_SAMPLE_RATE="0",
    AGL_LOG_LEVEL="WARNING",
    REDIS_URL="",
    OPENBLAS_NUM_THREADS="1",  # xdist already uses every core
    # Playwright runs an event loop in the test's thread, which Django mistakes for async code.
    DJANGO_ALLOW_ASYNC_UNSAFE="true",
)

from agl.site.settings import *  # noqa: E402, F403
from agl.site.settings import DATABASES  # noqa: E402

database = DATABASES["default"]
if database["ENGINE"].endswith("sqlite3"):
    # A file, since threads cannot share an in-memory database as they do a real one.
    database["TEST"] = {"NAME": f"{scratch}/test.sqlite3"}
    database["OPTIONS"]["init_command"] += ";PRAGMA synchronous=OFF"
else:
    database["TEST"] = {"NAME": f"test_agl_{os.getpid()}"}

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # or each test client would list every static file

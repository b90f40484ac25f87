"""One real server on SQLite for the whole package, with a model stand-in."""

import sys
from contextlib import ExitStack

import pytest

from tests.support.claude import Reply, StandIn
from tests.support.deployment import Deployment, HttpApi
from tests.support.stream import Stream

IMPATIENT_AGL = """
import django, os
os.environ["DJANGO_SETTINGS_MODULE"] = "agl.site.settings"
django.setup()
from agl.site import cli
from agl.site.stream import session
session.SIGN_IN_SECONDS = 3
cli.main()
"""


@pytest.fixture(scope="package")
def site(tmp_path_factory):
    with (
        StandIn() as model,
        Deployment(
            tmp_path_factory.mktemp("stream"),
            [sys.executable, "-c", IMPATIENT_AGL],
            AGL_ANTHROPIC_API_KEY="test-key",
            AGL_ANTHROPIC_BASE_URL=model.url,
            AGL_MODEL_TIMEOUT_SECONDS="60",
            AGL_PLAYER_REQUESTS_PER_MINUTE="20",
        ).migrated() as site,
    ):
        site.model, site.key = model, site.create_key()
        site.web = site.serve()
        site.api = HttpApi(site.key, site.web.url)
        yield site


@pytest.fixture
def model(site):
    yield site.model
    site.model.default = Reply()
    site.model.release()


@pytest.fixture
def connect(site):
    with ExitStack() as stack:
        yield lambda key=None, **options: stack.enter_context(Stream(site.web, key, **options))


@pytest.fixture
def stream(site, connect):
    return connect(site.key)


@pytest.fixture
def token_for(site):
    def token_for(player_id, **body):
        return site.api.post(f"/api/v1/players/{player_id}/token", body)["token"]

    return token_for

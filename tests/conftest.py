import gc

import pytest
from django.utils import timezone
from hypothesis import HealthCheck, settings

from agl.core import caching, jobs
from agl.core.models import Game, Job
from agl.site.cli import GC_THRESHOLD
from tests.support.api import Api
from tests.support.claude import StandIn

pytest_plugins = ["tests.support.browser", "tests.support.encoder"]

settings.register_profile(
    "agl", deadline=None, derandomize=True, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("agl")


def pytest_addoption(parser):
    parser.addoption("--slow", action="store_true", help="also run the fault and fuzz tests")


def pytest_collection_finish():
    # As the server does. Walking Django and the text models again and again costs a minute.
    gc.freeze()
    gc.set_threshold(GC_THRESHOLD)


def pytest_runtest_setup(item):
    if item.get_closest_marker("slow") and not item.config.getoption("--slow"):
        pytest.skip("slow: run with --slow")


@pytest.fixture(autouse=True)
def _forget_other_tests():
    caching.clear_all()


@pytest.fixture
def game(db):
    return Game.objects.create(slug="arena", name="Arena")


@pytest.fixture
def api(game):
    return Api.for_game(game)


@pytest.fixture
def other_api(db):
    return Api.for_game(Game.objects.create(slug="rival", name="Rival"))


@pytest.fixture
def claude(settings):
    """A stand-in Messages server on loopback, which the real SDK talks to."""
    with StandIn() as stand_in:
        settings.AGL_ANTHROPIC_API_KEY = "test-key"
        settings.AGL_ANTHROPIC_BASE_URL = stand_in.url
        yield stand_in


@pytest.fixture
def run_jobs(db):
    """Run the pending jobs to their end, in this thread and with no back-off.

    With `transactional_db` there is no need: jobs run in the background, as in `agl serve`.
    """

    def run():
        while pending := list(Job.objects.filter(status="pending").order_by("pk")):
            for job in pending:
                Job.objects.filter(pk=job.pk).update(due_at=timezone.now())
                jobs.run(str(job.pk))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("agl.core.jobs.lifecycle.wake", lambda *args: None)
        yield run

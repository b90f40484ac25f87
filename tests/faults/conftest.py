"""Each test gets a new database and its own processes, on servers that it may break."""

from contextlib import ExitStack

import pytest

from tests.support.claude import StandIn
from tests.support.deployment import Deployment, Production
from tests.support.servers import MissingProgram, Postgres, Redis


def started(stack, server):
    try:
        return stack.enter_context(server())
    except MissingProgram as missing:
        pytest.skip(str(missing))


@pytest.fixture(scope="package")
def postgres(tmp_path_factory):
    with ExitStack() as stack:
        server = started(stack, Postgres)
        server.template = server.new_database()
        setup = Deployment(
            tmp_path_factory.mktemp("setup"), DATABASE_URL=server.url(server.template)
        )
        setup.run("migrate")
        server.key = setup.create_key()
        yield server


@pytest.fixture
def redis():
    with ExitStack() as stack:
        yield started(stack, Redis)


@pytest.fixture
def model():
    with StandIn() as stand_in:
        yield stand_in


@pytest.fixture
def site(tmp_path, postgres, redis, model):
    with Production(
        tmp_path,
        DATABASE_URL=postgres.url(postgres.new_database(postgres.template)),
        REDIS_URL=redis.url,
        AGL_ANTHROPIC_API_KEY="test-key",
        AGL_ANTHROPIC_BASE_URL=model.url,
        AGL_MODEL_TIMEOUT_SECONDS="5",
    ) as production:
        production.key = postgres.key
        yield production
